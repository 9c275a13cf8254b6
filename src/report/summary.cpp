#include <fmt/format.h>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "report/report.hpp"
#include "report/wording.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kMostJobCounters = 12;
constexpr std::size_t kFewSteps = 6;

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("  {:<8} {}\n", label, text);
}

/// A job's counter is two's complement. fmt::group_digits takes no sign.
std::string signed_digits(std::uint64_t count) {
  const bool is_negative = static_cast<std::int64_t>(count) < 0;
  return fmt::format("{}{}", is_negative ? "-" : "",
                     fmt::group_digits(is_negative ? -count : count));
}

std::string job_counter_rows(const StepReport& step) {
  std::map<std::string, std::string> numbers;
  for (const auto& [name, count] : step.job_counters) numbers[name] = signed_digits(count);
  for (const auto& [name, sum] : step.totals) numbers[name] = fmt::format("{:.6g}", sum);
  std::string rows;
  std::size_t shown = 0;
  for (const auto& [name, number] : numbers) {
    if (shown == kMostJobCounters) {
      return rows + row("", fmt::format("and {} more in the report", numbers.size() - shown));
    }
    rows += row(shown++ == 0 ? "counted" : "", fmt::format("{}: {}", printable(name, 80), number));
  }
  return rows;
}

std::string step_rows(StepReport step, std::uint64_t memory_bytes) {
  Counters& counters = step.counters;
  const auto records = [&](const char* name) { return format_count(counters[name], "record"); };
  std::string text = row("mapped", fmt::format("{}; {} shuffled", records("map_output_records"),
                                               format_size(counters["reduce_shuffle_bytes"])));
  if (counters["spilled_bytes"] > 0) {
    text += row("spilled", fmt::format("{} to disk, to stay within --memory {}",
                                       format_size(counters["spilled_bytes"]),
                                       format_memory_option(memory_bytes)));
  }
  if (counters["reduce_input_groups"] > 0) {
    text +=
        row("reduced", fmt::format("{} to {}", format_count(counters["reduce_input_groups"], "key"),
                                   records("reduce_output_records")));
  }
  if (counters["failed_attempts"] > 0) {
    text += row("retried", format_count(counters["failed_attempts"], "failed attempt"));
  }
  return text + job_counter_rows(step);
}

}  // namespace

StepReport Report::total() const {
  StepReport total = {job};
  for (const StepReport& step : steps) {
    Counters counters = step.counters;
    if (!step.reads_files) counters["bytes_read"] = counters["map_input_records"] = 0;
    if (!step.writes_files) counters["bytes_written"] = counters["reduce_output_records"] = 0;
    add_counters(total.counters, counters);
    add_counters(total.job_counters, step.job_counters);
    for (const auto& [name, sum] : step.totals) total.totals[name] += sum;
  }
  return total;
}

std::string summary(const Report& report) {
  Counters total = report.total().counters;
  std::string text =
      fmt::format("mrmpi: {} {} in {} on {}\n", printable(report.job),
                  report.resumed ? "continued from its checkpoint and finished" : "finished",
                  format_duration(report.seconds), format_count(report.ranks.size(), "rank"));
  text += row("read", fmt::format("{} from {}, {}", format_size(total["bytes_read"]),
                                  format_count(report.input_files, "file"),
                                  format_rate(total["bytes_read"], report.seconds)));
  if (!report.read_as.empty()) text += row("as", printable(report.read_as));
  if (report.hidden_files > 0) {
    text += row("skipped", fmt::format("{} starting with . or _; --hidden reads them",
                                       format_count(report.hidden_files, "hidden name")));
  }
  // Of a job that runs again and again, only the last step is shown.
  std::map<std::string, std::size_t> times;
  for (const StepReport& step : report.steps) ++times[step.name];
  std::map<std::string, std::size_t> passed;
  for (std::size_t i = 0; i < report.steps.size(); ++i) {
    const std::string& name = report.steps[i].name;
    const bool repeats = times[name] > 2 || (times[name] > 1 && report.steps.size() > kFewSteps);
    if (++passed[name] < times[name] && repeats) continue;
    if (report.steps.size() > 1) {
      text += row(fmt::format("step {}", i + 1),
                  repeats ? fmt::format("{}, the last of {}", name, times[name]) : name);
    }
    text += step_rows(report.steps[i], report.memory_bytes);
  }
  text += row("wrote", fmt::format("{} in {} to {}", format_size(total["bytes_written"]),
                                   format_count(report.parts, "part"), printable(report.output)));
  for (const std::string& hint : report.hints) text += row("hint", hint);
  return text;
}

}  // namespace mrmpi
