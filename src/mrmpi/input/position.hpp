#pragma once

#include <compare>
#include <cstdint>

namespace mrmpi {

/// A point in the input. The end of a file is spelled as the start of the next.
struct Position {
  std::uint32_t file = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const Position&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& file& offset;
  }
};

/// After all others.
inline constexpr Position kNowhere = {UINT32_MAX, 0};

/// The records that start at or after `begin`, and before `end`.
struct Stretch {
  Position begin;
  Position end;

  auto operator<=>(const Stretch&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& begin& end;
  }
};

}  // namespace mrmpi
