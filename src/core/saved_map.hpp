#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/checkpoint.hpp"

// The work on some splits is one file: its runs' bytes, a description of them, and that
// description's size and hash as 8 bytes each.

#include <functional>
#include <span>
#include <vector>

#include "core/checkpoint.hpp"
#include "core/map_facts.hpp"
#include "runs/run.hpp"

namespace mrmpi {

/// Saves `runs` and the `facts` of their splits as one file of the checkpoint. The runs then free
/// their pages, and are read from that file. `poll` is called often.
void save_map(Checkpoint& checkpoint, std::span<const Run> runs, const MapFacts& facts,
              const std::function<void()>& poll);

struct RestoredMap {
  /// The splits whose saved work any rank has found sound, in order.
  std::vector<SplitRange> finished;
  /// The facts of the files that this rank has read.
  MapFacts facts;
  /// How many files were damaged, and have been removed.
  std::uint64_t damaged = 0;
};

/// Collective. The ranks share the checkpoint's files, and add those runs to `runs`. If that is
/// null, only the facts are read.
RestoredMap restore_map(World& world, const Checkpoint& checkpoint, RunList* runs);

}  // namespace mrmpi
