#pragma once

#include <cstdint>

namespace mrmpi {

/// Where a part may be cut, so that several ranks reduce it. The file is the same either way.
enum class Slicing : std::uint8_t {
  /// Nowhere: one reducer sees the whole part, and can keep state from key to key.
  whole_parts,
  /// The job's keys are independent.
  between_keys,
  /// One key may be shared too. See Output::key_began_earlier and key_ends_later.
  between_subkeys,
  between_values,
};

}  // namespace mrmpi
