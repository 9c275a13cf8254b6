#include "core/recorder.hpp"

#include <sys/resource.h>

#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>
#include <set>
#include <utility>

#include "base/process_identity.hpp"
#include "base/totals.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/archive.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

/// A rank's timeline holds at most this many phases, since a pipeline's loop may run any number.
constexpr std::size_t kMostPhases = 500;

struct Account {
  RankReport rank;

  std::vector<HeavyKey> heavy_keys;

  auto packed() { return std::tie(rank, heavy_keys); }
};

std::uint64_t peak_rss_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * kKiB;
}

}  // namespace

Recorder::Recorder(World& world, bool quiet) : world_(world) {
  if (world.is_root() && !quiet) progress_.emplace();
}

void Recorder::begin_step(StepReport next) {
  steps_.push_back(std::move(next));
  for (const char* counter :
       {"map_input_records", "map_output_records", "combine_input_records",
        "combine_output_records", "spilled_records", "reduce_shuffle_bytes", "reduce_input_groups",
        "reduce_input_records", "reduce_output_records", "bytes_read", "bytes_mapped",
        "bytes_written", "spilled_bytes", "skipped_lines", "failed_attempts"}) {
    step().counters[counter] = 0;
  }
}

Recorder::~Recorder() {
  world_.watch_progress(nullptr);
  if (progress_) progress_->clear();
}

double Recorder::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Recorder::begin_phase(std::string_view name, std::uint64_t total_bytes) {
  end_phase();
  phase_ = {std::string(name), seconds()};
  in_phase_ = true;
  set_total(total_bytes);
}

void Recorder::set_total(std::uint64_t total_bytes) {
  if (progress_) progress_->begin(phase_.name, total_bytes);
  world_.watch_progress([this](std::uint64_t bytes) {
    if (progress_) progress_->update(bytes);
  });
}

void Recorder::end_phase() {
  if (!std::exchange(in_phase_, false)) return;
  phase_.end = seconds();
  if (rank_.phases.size() < kMostPhases) {
    rank_.phases.push_back(phase_);
  } else {
    rank_.later_seconds[phase_.name] += phase_.end - phase_.start;
  }
}

void Recorder::warn(std::string_view message) {
  if (progress_) progress_->clear();
  if (world_.is_root()) tell_user("warning: " + std::string(message));
}

Counters Recorder::end_step(const Counters& counters) {
  StepReport& report = step();
  if (report.reads_files) {
    rank_.bytes_read += report.counters["bytes_read"];
    rank_.bytes_mapped += report.counters["bytes_mapped"];
  }
  if (report.writes_files) rank_.bytes_written += report.counters["bytes_written"];
  rank_.spilled_bytes += report.counters["spilled_bytes"];

  Counters all;
  const std::vector<Counters> gathered = world_.gather_items<Counters>(
      {counters, std::exchange(report.counters, {}), std::exchange(report.job_counters, {})});
  const std::array sums = {&all, &report.counters, &report.job_counters};
  for (std::size_t i = 0; i < gathered.size(); ++i)
    add_counters(*sums[i % sums.size()], gathered[i]);
  report.totals = Totals::take_from(report.job_counters);

  std::set<std::string_view> topics;
  for (const auto& counter : all) {
    if (!is_warning(counter) || counter.second == 0) continue;
    const std::string_view message = std::string_view(counter.first).substr(kWarningMark.size());
    if (topics.insert(message.substr(0, message.find(':'))).second) warn(printable(message));
  }
  std::erase_if(all, is_warning);
  std::erase_if(report.job_counters, is_warning);
  return unpack<Counters>(world_.broadcast(pack(all)));
}

void Recorder::gather(Report& report) {
  end_phase();
  rank_.host = this_process().host;
  rank_.peak_rss_bytes = peak_rss_bytes();
  report.steps = steps_;
  HeavyKeys heaviest;
  for (Account& account : world_.gather_items<Account>({{rank_, heavy_keys.keys()}})) {
    report.ranks.push_back(std::move(account.rank));
    for (const HeavyKey& key : account.heavy_keys) heaviest.add(key.key, key.values);
  }
  report.heaviest_keys = heaviest.keys();
  report.seconds = seconds();
}

}  // namespace mrmpi
