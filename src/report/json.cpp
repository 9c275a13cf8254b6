#include <cmath>
#include <nlohmann/json.hpp>

#include "mrmpi/detail/error.hpp"
#include "report/report.hpp"

namespace mrmpi {

namespace {

using Json = nlohmann::json;

constexpr int kFormatVersion = 1;

/// Valid UTF-8 in which every \xNN stands for one byte, so that the bytes can be recovered.
std::string as_text(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; (at = bytes.find("\\x")) != std::string_view::npos;) {
    text += printable(bytes.substr(0, at), at) + "\\x5c";
    bytes.remove_prefix(at + 1);
  }
  return text + printable(bytes, bytes.size());
}

double rounded(double seconds) { return std::round(seconds * 1e6) / 1e6; }

Json counters_json(const StepReport& step) {
  Json counters = step.counters;
  const auto add = [&](const std::string& name, Json number) {
    std::string free_name = as_text(name);
    while (counters.contains(free_name)) free_name.insert(0, "job.");
    counters[free_name] = std::move(number);
  };
  for (const auto& [name, count] : step.job_counters) add(name, static_cast<std::int64_t>(count));
  for (const auto& [name, sum] : step.totals) add(name, sum);
  return counters;
}

Json rank_json(const RankReport& rank) {
  Json seconds = rank.later_seconds;
  Json timeline = Json::array();
  for (const PhaseTime& phase : rank.phases) {
    seconds[phase.name] = rounded(seconds.value(phase.name, 0.0) + phase.end - phase.start);
    timeline.push_back(
        {{"phase", phase.name}, {"start", rounded(phase.start)}, {"end", rounded(phase.end)}});
  }
  return {{"host", as_text(rank.host)},
          {"bytes_read", rank.bytes_read},
          {"bytes_mapped", rank.bytes_mapped},
          {"bytes_written", rank.bytes_written},
          {"spilled_bytes", rank.spilled_bytes},
          {"peak_rss_bytes", rank.peak_rss_bytes},
          {"seconds", seconds},
          {"timeline", timeline}};
}

}  // namespace

std::string report_json(const Report& report) {
  Json json = {{"format_version", kFormatVersion},    {"mrmpi_version", MRMPI_VERSION},
               {"job", as_text(report.job)},          {"arguments", Json::array()},
               {"output", as_text(report.output)},    {"seconds", rounded(report.seconds)},
               {"resumed", report.resumed},           {"input_files", report.input_files},
               {"hidden_files", report.hidden_files}, {"parts", report.parts},
               {"memory_bytes", report.memory_bytes}, {"counters", counters_json(report.total())},
               {"heaviest_keys", Json::array()},      {"ranks", Json::array()}};
  for (const std::string& argument : report.arguments) {
    json["arguments"].push_back(as_text(argument));
  }
  for (const StepReport& step : report.steps) {
    json["steps"].push_back({{"name", as_text(step.name)}, {"counters", counters_json(step)}});
  }
  for (const HeavyKey& heavy : report.heaviest_keys) {
    json["heaviest_keys"].push_back({{"key", as_text(heavy.key)}, {"values", heavy.values}});
  }
  for (const RankReport& rank : report.ranks) json["ranks"].push_back(rank_json(rank));
  return json.dump(1) + "\n";
}

}  // namespace mrmpi
