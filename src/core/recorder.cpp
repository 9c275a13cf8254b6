#include "core/recorder.hpp"

#include <sys/resource.h>

#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>

#include <set>
#include <utility>

#include "base/process_identity.hpp"
#include "cluster/world.hpp"
#include "mrmpi/detail/archive.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

namespace {

struct Account {
  RankReport rank;
  std::vector<StepReport> steps;
  std::vector<HeavyKey> heavy_keys;

  auto packed() { return std::tie(rank, steps, heavy_keys); }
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

void Recorder::begin_step(std::string name) {
  steps_.push_back({std::move(name)});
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
  phases_.push_back({std::string(name), seconds()});
  in_phase_ = true;
  set_total(total_bytes);
}

void Recorder::set_total(std::uint64_t total_bytes) {
  if (progress_) progress_->begin(phases_.back().name, total_bytes);
  world_.watch_progress([this](std::uint64_t bytes) {
    if (progress_) progress_->update(bytes);
  });
}

void Recorder::end_phase() {
  if (std::exchange(in_phase_, false)) phases_.back().end = seconds();
}

void Recorder::warn(std::string_view message) {
  if (progress_) progress_->clear();
  if (world_.is_root()) tell_user("warning: " + std::string(message));
}

void Recorder::pass_on_warnings(Counters& counters) {
  const auto is_warning = [](const auto& counter) {
    return counter.first.starts_with(kWarningMark);
  };
  std::set<std::string_view> topics;
  for (const auto& counter : counters) {
    if (!is_warning(counter) || counter.second == 0) continue;
    const std::string_view message = std::string_view(counter.first).substr(kWarningMark.size());
    if (topics.insert(message.substr(0, message.find(':'))).second) warn(printable(message));
  }
  std::erase_if(counters, is_warning);
  std::erase_if(step().job_counters, is_warning);
}

void Recorder::gather(Report& report) {
  end_phase();
  RankReport rank = {.host = this_process().host,
                     .bytes_read = steps_.front().counters["bytes_read"],
                     .bytes_mapped = steps_.front().counters["bytes_mapped"],
                     .bytes_written = steps_.back().counters["bytes_written"],
                     .peak_rss_bytes = peak_rss_bytes(),
                     .phases = phases_};
  for (StepReport& each : steps_) {
    rank.spilled_bytes += each.counters["spilled_bytes"];
    report.steps.push_back({each.name});
  }
  HeavyKeys heaviest;
  for (Account& account : world_.gather_items<Account>({{rank, steps_, heavy_keys.keys()}})) {
    report.ranks.push_back(std::move(account.rank));
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      add_counters(report.steps[i].counters, account.steps[i].counters);
      add_counters(report.steps[i].job_counters, account.steps[i].job_counters);
    }
    for (const HeavyKey& key : account.heavy_keys) heaviest.add(key.key, key.values);
  }
  report.heaviest_keys = heaviest.keys();
  report.seconds = seconds();
}

}  // namespace mrmpi
