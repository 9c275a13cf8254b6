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
  // A hit is allowed if the child's score lies between these.
  const Score least = role == Role::required ? 0 : kNoMatch;
  const Score most = role == Role::excluded ? kNoMatch : child.bound;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < hits.size; ++i) {
    const Score sum = hits.scores[i] + std::max(more[i], 0.0);
    hits.places[kept] = hits.places[i];
    hits.scores[kept] = sum;
    const Score own = more[i];
    kept += static_cast<std::size_t>((own >= least) & (own <= most) & (sum >= floor));
  }
  hits.size = kept;
}

inline Score sum_of_bounds(const Matchers& children) {
  Score sum = 0;
  for (const auto& child : children) sum += child->bound;
  return sum;
}

}  // namespace mrmpi::search
