#include <fmt/format.h>

#include "mrmpi/base/error.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/report/report.hpp"
#include "mrmpi/report/wording.hpp"

namespace mrmpi {

namespace {

constexpr std::size_t kMostJobCounters = 12;

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("  {:<8} {}\n", label, text);
}

/// A job's counter is two's complement. fmt::group_digits takes no sign.
std::string signed_digits(std::uint64_t count) {
  const bool is_negative = static_cast<std::int64_t>(count) < 0;
  return fmt::format("{}{}", is_negative ? "-" : "",
                     fmt::group_digits(is_negative ? -count : count));
}

std::string job_counter_rows(const Counters& counters) {
  std::string rows;
  std::size_t shown = 0;
  for (const auto& [name, count] : counters) {
    if (shown == kMostJobCounters) {
      return rows + row("", fmt::format("and {} more in the report", counters.size() - shown));
    }
    rows += row(shown++ == 0 ? "counted" : "",
                fmt::format("{}: {}", printable(name, 80), signed_digits(count)));
  }
  return rows;
}

}  // namespace

std::string summary(const Report& report) {
  const auto counter = [&](std::string_view name) {
    const auto found = report.counters.find(name);
    return found == report.counters.end() ? 0 : found->second;
  };
  const auto records = [&](std::string_view name) { return format_count(counter(name), "record"); };

  std::string text =
      fmt::format("mrmpi: {} {} in {} on {}\n", printable(report.job),
                  report.resumed ? "continued from its checkpoint and finished" : "finished",
                  format_duration(report.seconds), format_count(report.ranks.size(), "rank"));
  text += row("read", fmt::format("{} from {}, {}", format_size(counter("bytes_read")),
                                  format_count(report.input_files, "file"),
                                  format_rate(counter("bytes_read"), report.seconds)));
  if (report.hidden_files > 0) {
    text += row("skipped", fmt::format("{} starting with . or _; --hidden reads them",
                                       format_count(report.hidden_files, "hidden name")));
  }
  text += row("mapped", fmt::format("{}; {} shuffled", records("map_output_records"),
                                    format_size(counter("reduce_shuffle_bytes"))));
  if (counter("spilled_bytes") > 0) {
    text += row("spilled", fmt::format("{} to disk, to stay within --memory {}",
                                       format_size(counter("spilled_bytes")),
                                       format_memory_option(report.memory_bytes)));
  }
  if (counter("reduce_input_groups") > 0) {
    text +=
        row("reduced", fmt::format("{} to {}", format_count(counter("reduce_input_groups"), "key"),
                                   records("reduce_output_records")));
  }
  text += job_counter_rows(report.job_counters);
  text += row("wrote", fmt::format("{} in {} to {}", format_size(counter("bytes_written")),
                                   format_count(report.parts, "part"), printable(report.output)));
  return text;
}

}  // namespace mrmpi
