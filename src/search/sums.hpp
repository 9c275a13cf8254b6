#pragma once

// What the matchers that have children share.

#include "search/matcher.hpp"

namespace mrmpi::search {

enum class Role : std::uint8_t { required, optional, excluded };

/// Adds a child's scores to the hits. It keeps those that the child's role allows, and that then
/// score `floor` or more.
inline void narrow(Hits& hits, Matcher& child, Role role, Score floor) {
  if (hits.size == 0) return;
  std::array<Score, Hits::kMost> more;
  child.score(hits.documents(), more.data());
  const std::size_t count = std::exchange(hits.size, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_allowed =
        role == Role::optional || (more[i] != kNoMatch) == (role == Role::required);
    const Score sum = hits.scores[i] + std::max(more[i], 0.0);
    hits.add(hits.places[i], sum, is_allowed & (sum >= floor));
  }
}

inline Score sum_of_bounds(const Matchers& children) {
  Score sum = 0;
  for (const auto& child : children) sum += child->bound;
  return sum;
}

}  // namespace mrmpi::search
