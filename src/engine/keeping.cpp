#include "engine/keeping.hpp"

#include "cluster/world.hpp"
#include "core/saved_parts.hpp"

namespace mrmpi {

namespace {
/// The share of --memory that the store takes.
constexpr std::uint64_t kKeptShare = 4;
}  // namespace

PageStore& Keeping::store(const std::filesystem::path& scratch) {
  return store_ ? *store_ : store_.emplace(memory_bytes_ / kKeptShare, scratch);
}

std::uint64_t Keeping::held_bytes() const {
  std::uint64_t bytes = store_ ? memory_bytes_ / kKeptShare : 0;
  for (const Entry& entry : entries_) {
    const auto outcome = entry.outcome.lock();
    if (outcome && outcome->rows) bytes += outcome->rows->memory_bytes();
  }
  return bytes;
}

void Keeping::add(const std::shared_ptr<StepOutcome>& outcome) {
  entries_.push_back({outcome->step, outcome, outcome->checkpoint});
}

void Keeping::pin(const StepOutcome& outcome) {
  std::ranges::find(entries_, outcome.step, &Entry::step)->checkpoint.reset();
}

const Kept& Keeping::rows_of(StepOutcome& outcome) {
  if (outcome.rows) return *outcome.rows;
  const Checkpoint& checkpoint = outcome.checkpoint.value();
  return outcome.rows.emplace(world_, restore_finished(world_, checkpoint, outcome.parts, false),
                              outcome.parts, nullptr, checkpoint.results);
}

void Keeping::drop_unused() {
  // A driver may let go of its Data at different times on different ranks.
  std::vector<std::uint64_t> owners;
  for (const Entry& entry : entries_) owners.push_back(entry.outcome.expired() ? 0 : 1);
  world_.sum(owners);
  std::vector<Checkpoint> unused;
  auto entry = entries_.begin();
  for (const std::uint64_t count : owners) {
    if (const auto& checkpoint = entry->checkpoint; count == 0 && checkpoint)
      unused.push_back(*checkpoint);
    entry = count == 0 ? entries_.erase(entry) : std::next(entry);
  }
  if (!unused.empty()) world_.on_root([&] { std::ranges::for_each(unused, drop_rows); });
}

std::vector<WrittenSlice> restore_finished(World& world, const Checkpoint& checkpoint,
                                           std::uint32_t parts, bool has_side_table) {
  SavedParts saved = restore_parts(world, checkpoint, parts + 1);
  if (!has_side_table) saved.finished.pop_back();
  if (std::ranges::count(saved.finished, false) > 0) throw LostWork{};
  return std::move(saved.slices);
}

}  // namespace mrmpi
