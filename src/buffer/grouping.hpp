#pragma once

#include "buffer/key_table.hpp"
#include "runs/format.hpp"

namespace mrmpi {

class RunWriter;

/// Writes the buffer's pairs in order, after which the table must be cleared. Only distinct keys
/// and subkeys are compared; the values find their places by one counting sort. With an empty log,
/// each key's one value is its total. Returns how many values it wrote outside the side table.
std::uint64_t write_groups(const KeyTable& table, const Arena& arena, const PairFormat& format,
                           Partitions partitions, RunWriter& writer);

}  // namespace mrmpi
