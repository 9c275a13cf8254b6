#pragma once

#include <list>

#include "core/finished_step.hpp"
#include "engine/step_plan.hpp"

namespace mrmpi {

/// Tracks the rows that steps have kept. A later step can ask for a step's rows as long as
/// something holds a shared_ptr to its StepOutcome.
class Keeping {
 public:
  Keeping(World& world, std::uint64_t memory_bytes) : world_(world), memory_bytes_(memory_bytes) {}

  /// The pages for rows that no checkpoint holds. The first call says where they spill.
  PageStore& store(const std::filesystem::path& scratch);
  /// What the rows, and what is known of them, take of --memory.
  [[nodiscard]] std::uint64_t held_bytes() const;

  void add(const std::shared_ptr<StepOutcome>& outcome);
  /// Keeps drop_unused() from removing these rows from the checkpoint. Call it if a run that
  /// continues this one will read them again.
  void pin(const StepOutcome& outcome);
  /// Collective. Returns a step's rows, restoring them if an earlier run made them. Throws LostWork
  /// if they are damaged or gone.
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
