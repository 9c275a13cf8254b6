#pragma once

#include <list>

#include "core/finished_step.hpp"
#include "engine/step_plan.hpp"

namespace mrmpi {

/// Looks after what steps have kept, for as long as a later step can ask for it. That is while its
/// StepOutcome has an owner.
class Keeping {
 public:
  Keeping(World& world, std::uint64_t memory_bytes) : world_(world), memory_bytes_(memory_bytes) {}

  /// The pages for rows that no checkpoint holds. The first call says where they spill.
  PageStore& store(const std::filesystem::path& scratch);
  /// What the rows, and what is known of them, take of --memory.
  [[nodiscard]] std::uint64_t held_bytes() const;

  void add(const std::shared_ptr<StepOutcome>& outcome);
  /// A run that continues this one will ask for these rows again, so they must stay in the
  /// checkpoint.
  void pin(const StepOutcome& outcome);
  /// Collective. Throws LostWork if a checkpoint should have them and hasn't.
  const Kept& rows_of(StepOutcome& outcome);
  /// Collective. Removes from the checkpoint the rows that have no owner. All steps that have read
  /// them must be saved as finished.
  void drop_unused();

 private:
  struct Entry {
    std::size_t step;
    std::weak_ptr<StepOutcome> outcome;
    std::optional<Checkpoint> checkpoint;
  };

  World& world_;
  std::uint64_t memory_bytes_;
  std::optional<PageStore> store_;
  std::list<Entry> entries_;
};

/// Collective. This rank's share of a finished step's slices. Throws LostWork unless all are sound.
std::vector<WrittenSlice> restore_finished(World& world, const Checkpoint& checkpoint,
                                           std::uint32_t parts, bool has_side_table);

}  // namespace mrmpi
