#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "mrmpi/checkpoint/saved_map.hpp"
#include "mrmpi/engine/stage.hpp"
#include "mrmpi/input/shares.hpp"
#include "mrmpi/map/mapper.hpp"

namespace mrmpi {

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kCheckpointsPerShare = 12;
/// More might not be saved in the time that a stop allows.
constexpr std::uint64_t kMostUnsavedBytes = kGiB;
/// A slow job saves once a minute, or after this fraction of its time so far. So even a week of it
/// leaves few files.
constexpr int kIntervalsPerAge = 16;
/// How long a rank that was asked to stop looks for a point at which it can save.
constexpr auto kLastChance = 10s;

/// Maps one rank's share, in pieces that end where a checkpoint is saved.
class ShareMapper {
 public:
  ShareMapper(Stage& stage, Stretch share)
      : stage_(stage),
        piece_bytes_(std::clamp(bytes_in(stage.files, share) / kCheckpointsPerShare,
                                stage.budget.least_checkpoint_bytes, kMostUnsavedBytes)),
        buffer_(stage.settings.format, stage.parts.partitions, stage.budget.map, stage.runs),
        map_only_(stage.settings.map_only
                      ? std::make_unique<MapOnlyText>(
                            buffer_, share_input(stage.files, {}, stage.parts.partitions.parts()))
                      : nullptr),
        mapper_(stage.job, stage.files, stage.settings.records, stage.budget.records, buffer_,
                stage.parts.partitions.parts(), map_only_.get(),
                {[this](std::uint64_t bytes) { return poll(bytes); },
                 [this](Position at) { end_piece(at); }}) {}

  void map(Stretch stretch) {
    if (stretch.begin >= stretch.end) return;
    start_piece(stretch.begin);
    mapper_.map(stretch);
    end_piece(stretch.end);
  }

  /// False if the checkpoint's copy is damaged.
  bool load(Stretch stretch, bool needs_runs) {
    std::optional<SavedMap> saved =
        load_map(stage_.checkpoint.value(), stretch, needs_runs ? &stage_.store : nullptr, [this] {
          stage_.world.poll();
          if (stage_.world.stop_requested()) throw Interrupted{};
        });
    if (!saved) return false;
    for (Run& run : saved->runs) stage_.runs.add(std::move(run));
    facts_.add(saved->facts);
    return true;
  }

  MapFacts finish() {
    Counters& counters = stage_.recorder.counters;
    counters["bytes_read"] += mapper_.bytes_read();
    counters["map_output_records"] += map_only_ ? map_only_->lines() : buffer_.pairs_in();
    if (stage_.settings.format.combines()) {
      counters["combine_input_records"] += buffer_.pairs_in();
      counters["combine_output_records"] += buffer_.pairs_out();
    }
    return std::move(facts_);
  }

 private:
  bool poll(std::uint64_t bytes) {
    stage_.world.poll(bytes);
    if (!stage_.checkpoint) return false;
    const Clock::time_point now = Clock::now();
    if (stage_.world.stop_requested()) {
      give_up_at_ = std::min(give_up_at_, now + kLastChance);
      if (now > give_up_at_) throw Interrupted{};
      return true;
    }
    mapped_bytes_ += bytes;
    return mapped_bytes_ >= piece_bytes_ ||
           now - piece_started_ >
               std::max<Clock::duration>(1min, (now - started_) / kIntervalsPerAge);
  }

  void start_piece(Position at) {
    piece_begin_ = at;
    piece_started_ = Clock::now();
    first_run_ = stage_.runs.all().size();
    mapped_bytes_ = 0;
  }

  void end_piece(Position at) {
    buffer_.flush();
    const MapFacts facts = mapper_.take_facts();
    if (stage_.checkpoint) {
      save_map(*stage_.checkpoint, {piece_begin_, at},
               std::span(stage_.runs.all()).subspan(first_run_), facts,
               [this] { stage_.world.poll(); });
      stage_.recorder.saved_work = true;
    }
    stage_.recorder.counters["map_input_records"] += facts.records;
    stage_.recorder.counters["skipped_lines"] += facts.skipped_lines;
    add_counters(stage_.recorder.job_counters, facts.counters);
    facts_.add(facts);
    if (stage_.world.stop_requested()) throw Interrupted{};
    start_piece(at);
  }

  Stage& stage_;
  std::uint64_t piece_bytes_;
  MapBuffer buffer_;
  std::unique_ptr<MapOnlyText> map_only_;
  Mapper mapper_;
  MapFacts facts_;

  Clock::time_point started_ = Clock::now();
  Position piece_begin_;
  Clock::time_point piece_started_;
  std::size_t first_run_ = 0;
  std::uint64_t mapped_bytes_ = 0;
  Clock::time_point give_up_at_ = Clock::time_point::max();
};

}  // namespace

MapFacts map_phase(Stage& stage, bool needs_runs) {
  World& world = stage.world;
  const Stretch all = {{}, {stage.files.size(), 0}};
  const std::vector<Stretch> saved =
      stage.checkpoint ? saved_stretches(*stage.checkpoint, all.end) : std::vector<Stretch>();
  const std::vector<Position> boundaries = share_input(stage.files, saved, world.size());
  const Stretch share = {boundaries[world.rank()], boundaries[world.rank() + 1]};

  std::uint64_t to_map = bytes_in(stage.files, all);
  for (const Stretch& stretch : saved) to_map -= bytes_in(stage.files, stretch);
  stage.recorder.begin_phase("map", to_map);

  MapFacts facts;
  std::uint64_t damaged = 0;
  world.on_stop(stage.checkpoint ? StopPolicy::wind_down : StopPolicy::interrupt);
  world.together([&] {
    const auto mapper = std::make_unique<ShareMapper>(stage, share);
    Position at = share.begin;
    for (const Stretch& stretch : saved) {
      if (stretch.begin < share.begin || stretch.begin >= share.end) continue;
      mapper->map({at, stretch.begin});
      const bool loaded = mapper->load(stretch, needs_runs);
      damaged += loaded ? 0 : 1;
      at = loaded ? stretch.end : stretch.begin;
    }
    mapper->map({at, share.end});
    facts = mapper->finish();
    stage.recorder.end_phase();
  });
  world.on_stop(StopPolicy::interrupt);

  if (!saved.empty() && (damaged = world.sum(damaged)) > 0) {
    stage.recorder.warn(fmt::format(
        "{} of the checkpoint's map files were damaged, so their input was read again", damaged));
  }
  return facts;
}

}  // namespace mrmpi
