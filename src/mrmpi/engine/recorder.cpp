#include "mrmpi/engine/recorder.hpp"

#include <sys/resource.h>

#include <boost/serialization/map.hpp>
#include <boost/serialization/vector.hpp>

#include <utility>

#include "mrmpi/base/archive.hpp"
#include "mrmpi/base/process_identity.hpp"
#include "mrmpi/base/units.hpp"
#include "mrmpi/cluster/world.hpp"

namespace mrmpi {

namespace {

struct Account {
  RankReport rank;
  Counters counters;
  Counters job_counters;
  std::vector<HeavyKey> heavy_keys;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& rank& counters& job_counters& heavy_keys;
  }
};

std::uint64_t peak_rss_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * kKiB;
}

}  // namespace

Recorder::Recorder(World& world, bool quiet) : world_(world) {
  if (world.is_root() && !quiet) progress_.emplace();
  for (const char* name : {"map_input_records", "map_output_records", "combine_input_records",
                           "combine_output_records", "spilled_records", "reduce_shuffle_bytes",
                           "reduce_input_groups", "reduce_input_records", "reduce_output_records",
                           "bytes_read", "bytes_written", "spilled_bytes", "skipped_lines"}) {
    counters[name] = 0;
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

void Recorder::gather(Report& report) {
  end_phase();
  const RankReport rank = {.host = this_process().host,
                           .bytes_read = counters["bytes_read"],
                           .bytes_written = counters["bytes_written"],
                           .spilled_bytes = counters["spilled_bytes"],
                           .peak_rss_bytes = peak_rss_bytes(),
                           .phases = phases_};
  HeavyKeys heaviest;
  for (const std::string& bytes :
       world_.gather(pack(Account{rank, counters, job_counters, heavy_keys.keys()}))) {
    auto account = unpack<Account>(bytes);
    report.ranks.push_back(std::move(account.rank));
    add_counters(report.counters, account.counters);
    add_counters(report.job_counters, account.job_counters);
    for (HeavyKey& key : account.heavy_keys) heaviest.add(std::move(key.key), key.values);
  }
  report.heaviest_keys = heaviest.keys();
  report.seconds = seconds();
}

}  // namespace mrmpi
