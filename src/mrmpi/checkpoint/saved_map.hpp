#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "mrmpi/checkpoint/checkpoint.hpp"

// A saved stretch is one file: its runs' bytes, a description of them, and that description's size
// and hash as 8 bytes each.

namespace mrmpi {

struct SavedMap {
  std::vector<Run> runs;
  MapFacts facts;
};

/// The stretches that the checkpoint has, in order. None overlap, and all lie before `end`.
std::vector<Stretch> saved_stretches(const Checkpoint& checkpoint, Position end);

/// The runs are read from the file from then on. `poll` is called often.
void save_map(const Checkpoint& checkpoint, Stretch stretch, std::span<const Run> runs,
              const MapFacts& facts, const std::function<void()>& poll);

/// If the file is damaged, this removes it and returns nothing. Without a `store`, it loads only
/// the facts.
std::optional<SavedMap> load_map(const Checkpoint& checkpoint, Stretch stretch, PageStore* store,
                                 const std::function<void()>& poll);

}  // namespace mrmpi
