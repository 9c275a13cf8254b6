#include "core/map_phase.hpp"

#include <chrono>

#include "cluster/world.hpp"
#include "core/mapper.hpp"
#include "core/saved_map.hpp"
#include "core/schedule.hpp"
#include "core/stream_dealer.hpp"

namespace mrmpi {

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Enough for the ranks to finish within a percent of each other.
constexpr std::uint64_t kBundlesPerRank = 128;
/// Every rank holds them all.
constexpr std::uint64_t kMostBundles = 160'000;
constexpr std::uint64_t kCheckpointsPerRank = 12;
/// More might not be saved in the time that a stop allows.
constexpr std::uint64_t kMostUnsavedBytes = kGiB;
/// A slow job saves once a minute, or after this fraction of its time so far. So even a week of it
/// leaves few files.
constexpr int kIntervalsPerAge = 16;
/// A stop that abandons a split also loses the finished ones that share its run. So a run is ended
/// at the first split's end after this time.
constexpr auto kLongestUnsealed = 2s;
/// How long a rank that was asked to stop may take to finish its split.
constexpr auto kLastChance = 10s;

/// Maps one rank's work, and decides when to save.
class RankMapper {
 public:
  RankMapper(World& world, const Step& step, RunList& runs, WorkQueue& queue, std::uint64_t bytes)
      : world_(world),
        step_(step),
        runs_(runs),
        queue_(queue),
        bytes_per_save_(std::clamp(bytes / kCheckpointsPerRank, step.budget.least_checkpoint_bytes,
                                   kMostUnsavedBytes)),
        buffer_(step.settings.format, step.partitions, step.budget.map, runs),
        mapper_(step.job, step.settings, step.source.files(), step.budget, buffer_,
                {step.settings.format, step.partitions, runs, step.budget.combine_bytes,
                 [this](std::uint64_t progress) { poll(progress); }}) {}

  Mapped run() {
    try {
      while (std::optional<WorkQueue::Work> work = queue_.next()) {
        std::visit([this](auto& each) { map(std::move(each)); }, *work);
        // Another rank's work would start a new run anyway, and the answer may be a while.
        if (queue_.is_empty()) mapper_.seal();
      }
      mapper_.seal();
      save();
    } catch (const OutOfTime&) {
      mapper_.abandon();
      save();
      throw Interrupted{};
    }
    return {std::move(facts_), mapper_.speed()};
  }

 private:
  struct OutOfTime {};

  void map(const Bundle& bundle) {
    if (!reader_) reader_ = step_.source.reader(step_.budget.reading, [this] { poll(0); });
    if (!bundle.is_stream) return map_all(*reader_, bundle.splits);
    StreamDealer dealer(world_, queue_, step_.source.files(), *reader_, bundle,
                        step_.budget.parcel_bytes);
    for (SplitRange left = bundle.splits; left.begin < left.end;) {
      if (const std::unique_ptr<Parcel> kept = dealer.deal(left)) {
        while (left.begin < kept->splits().end) map_first(*kept, left);
      } else if (left.begin < left.end) {
        map_first(dealer, left);
      }
    }
  }

  void map(std::string parcel_bytes) {
    Parcel parcel(step_.source.files(), std::move(parcel_bytes));
    map_all(parcel, parcel.splits());
  }

  void map_all(SplitReader& reader, SplitRange splits) {
    while (splits.begin < splits.end) map_first(reader, splits);
  }

  /// Removes the first of `splits`, and maps it.
  void map_first(SplitReader& reader, SplitRange& splits) {
    splits.begin = mapper_.map(reader, splits);
    if (step_.checkpoint == nullptr) return;
    const Clock::time_point now = Clock::now();
    const bool saves =
        world_.stop_requested() || unsaved_bytes_ >= bytes_per_save_ ||
        now - saved_at_ > std::max<Clock::duration>(1min, (now - started_) / kIntervalsPerAge);
    if (saves || now - sealed_at_ > kLongestUnsealed) {
      mapper_.seal();
      sealed_at_ = now;
    }
    if (saves) save();
    if (world_.stop_requested()) throw Interrupted{};
  }

  void poll(std::uint64_t bytes) {
    world_.poll(bytes);
    unsaved_bytes_ += bytes;
    if (!world_.stop_requested()) return;
    give_up_at_ = std::min(give_up_at_, Clock::now() + kLastChance);
    if (Clock::now() > give_up_at_) throw OutOfTime{};
  }

  /// Saves what has been sealed.
  void save() {
    const MapFacts facts = mapper_.take_facts();
    facts_.add(facts);
    if (step_.checkpoint == nullptr || facts.splits.empty()) return;
    save_map(*step_.checkpoint, runs_.all().subspan(saved_runs_), facts, [this] { world_.poll(); });
    saved_runs_ = runs_.all().size();
    unsaved_bytes_ = 0;
    saved_at_ = Clock::now();
  }

  World& world_;
  const Step& step_;
  RunList& runs_;
  WorkQueue& queue_;
  std::uint64_t bytes_per_save_;
  MapBuffer buffer_;
  Mapper mapper_;
  std::unique_ptr<SplitReader> reader_;
  MapFacts facts_;

  std::size_t saved_runs_ = runs_.all().size();

  std::uint64_t unsaved_bytes_ = 0;
  Clock::time_point started_ = Clock::now();
  Clock::time_point sealed_at_ = started_;
  Clock::time_point saved_at_ = started_;
  Clock::time_point give_up_at_ = Clock::time_point::max();
};

}  // namespace

Mapped map_phase(World& world, Recorder& recorder, const Step& step,
                 std::span<const SplitRange> finished, RunList& runs) {
  const auto bundles_left = [&] {
    return without(step.source.bundles(std::min(kBundlesPerRank * world.size(), kMostBundles)),
                   finished);
  };
  step.source.prepare(world, bundles_left(), step.budget.reading,
                      [&](std::uint64_t bytes) { recorder.begin_phase("decode", bytes); });
  std::vector<Bundle> left = bundles_left();
  const std::uint64_t bytes = bytes_in(left);
  std::uint64_t unmapped = 0;
  for (const Bundle& bundle : left) unmapped += bundle.splits.end - bundle.splits.begin;
  WorkQueue queue(world, std::exchange(left, {}));

  recorder.begin_phase("map", bytes);
  Mapped mapped;
  world.on_stop(step.checkpoint != nullptr ? StopPolicy::wind_down : StopPolicy::interrupt);
  world.together([&] {
    mapped = std::make_unique<RankMapper>(world, step, runs, queue, bytes / world.size())->run();
    recorder.end_phase();
  });
  world.on_stop(StopPolicy::interrupt);

  std::uint64_t count = 0;
  for (const SplitRange splits : mapped.facts.splits) count += splits.end - splits.begin;
  if (world.sum(count) != unmapped)
    throw Error("the ranks lost track of a split; this is a fault in mrmpi");
  return mapped;
}

}  // namespace mrmpi
