#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "base/counters.hpp"
#include "report/heavy_keys.hpp"

namespace mrmpi {

/// A stretch of one rank's time, in seconds from the start of the job.
struct PhaseTime {
  /// "list", "decode", "map", "exchange", "reduce" or "write". Each step repeats them.
  std::string name;
  double start = 0;
  /// When this rank finished its own work, and began to wait for the others.
  double end = 0;

  auto packed() { return std::tie(name, start, end); }
};

struct RankReport {
  std::string host;
  /// The input that it mapped, as stored and as text.
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_mapped = 0;
  std::uint64_t bytes_written = 0;
  std::uint64_t spilled_bytes = 0;
  std::uint64_t peak_rss_bytes = 0;
  /// The rank's first few hundred phases. `later_seconds` sums the rest by name.
  std::vector<PhaseTime> phases;
  std::map<std::string, double> later_seconds{};

  auto packed() {
    return std::tie(host, bytes_read, bytes_mapped, bytes_written, spilled_bytes, peak_rss_bytes,
                    phases, later_seconds);
  }
};

/// What one step did.
struct StepReport {
  /// The name of the job's class.
  std::string name;
  /// The engine's counters: Hadoop's names in snake case, and a few more.
  Counters counters{};
  Counters job_counters{};
  std::map<std::string, double> totals{};
  bool reads_files = true;
  bool writes_files = true;
};

/// What one run did. Work that it took over from a checkpoint isn't counted.
struct Report {
  std::string job;
  std::vector<std::string> arguments;
  std::string output;
  double seconds = 0;
  std::uint64_t input_files = 0;
  std::uint64_t hidden_files = 0;
  /// See Settings::read_as.
  std::string read_as;
  std::uint64_t parts = 0;
  std::uint64_t memory_bytes = 0;
  /// Whether it continued from a checkpoint.
  bool resumed = false;
  std::vector<StepReport> steps;
  /// How the next run could be quicker, for the summary.
  std::vector<std::string> hints;
  std::vector<RankReport> ranks;
  /// Heaviest first.
  std::vector<HeavyKey> heaviest_keys;

  /// All steps as one: it reads what they read of files, writes what they write to files, and has
  /// the sums of the other counters.
  [[nodiscard]] StepReport total() const;
};

/// The text of _meta/report.json.
std::string report_json(const Report& report);

/// The text of _meta/report.html: one self-contained page, drawn from report_json()'s text.
std::string report_html(const std::string& json);

/// A few lines for stderr at the end of a job.
std::string summary(const Report& report);

}  // namespace mrmpi
