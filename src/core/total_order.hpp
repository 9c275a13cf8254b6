#pragma once

#include <span>
#include <string>
#include <vector>

#include "runs/format.hpp"
#include "runs/run.hpp"

namespace mrmpi {

class World;

/// Collective. The cuts that give each part about as many of the distinct keys in all ranks' runs.
/// They come from the keys that have the smallest hashes, so they depend only on which keys exist.
std::vector<std::string> choose_cuts(World& world, std::span<const Run> runs,
                                     Partitions partitions);

}  // namespace mrmpi
