#pragma once

#include <string>
#include <vector>

#include "streaming/step.hpp"

namespace mrmpi::streaming {

/// What Hadoop's FieldSelectionMapReduce picks from a pair's fields, which count from 0.
struct FieldSelection {
  /// `last` is SIZE_MAX for "3-".
  struct Range {
    std::size_t first;
    std::size_t last;
  };

  /// `spec` is like "6,5,1-3:0-": the key's fields, then the value's. Throws UsageError.
  static FieldSelection parse(std::string_view spec, std::string separator);

  std::string separator;
  std::vector<Range> key;
  std::vector<Range> value;
  /// Whether the fields of the incoming key count.
  bool reads_keys = true;
};

/// Returns a step that passes the selected fields to `next`. If none are selected for the key,
/// those for the value become the key. `selection` must outlive it.
Steps select_fields(const FieldSelection& selection, Steps next);

}  // namespace mrmpi::streaming
