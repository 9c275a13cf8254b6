#pragma once

#include <string>

#include "streaming/step.hpp"

// Hadoop's `aggregate` reducer. A key is FUNCTION:ID. Between map and reduce, a value is a byte
// for the function and a partial result. The functions that count distinct items put the item in
// the key, after a NUL, so that the engine's sort finds repeats in bounded memory.

namespace mrmpi::streaming {

/// Returns a step that turns the mapper's pairs into the form above, and passes them to `next`.
Steps start_aggregates(Steps next);
/// Adds the partial result `more` to `total`, which starts empty.
void add_aggregate(std::string& total, std::string_view more);
/// The FUNCTION:ID of a key, without any item. Keys are partitioned by it.
inline PaddedView aggregate_name(PaddedView key) { return key.substr(0, key.find('\0')); }
/// Returns a step that takes those pairs in key order, and passes each ID and its result to `next`.
Steps finish_aggregates(Steps next);

}  // namespace mrmpi::streaming
