#pragma once

#include "base/limits.hpp"
#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/detail/padded.hpp"
#include "text/scan.hpp"

namespace mrmpi {

/// No key may be longer, so no memory is spent on getting a longer word right.
inline constexpr std::size_t kLongestTermBytes = kTokenLimitBytes;

/// The start of a text, and the edges of the words in it. Only a single word makes it longer than
/// kWindowBytes.
struct Window {
  PaddedView text;
  Offsets edges;
  /// The numbers, from 0, of words that fold() may change.
  Offsets unfolded{};
};

/// As much of the start of `text` as one scan takes, ending at a separator or with the text. It is
/// empty if the first run is too long.
inline PaddedView whole_runs(PaddedView text, const ByteSet& separators) {
  if (text.size() < kWindowBytes) return text;
  std::size_t size = kWindowBytes;
  while (size > 0 && !separators.contains(text[size - 1])) --size;
  return text.substr(0, size);
}

/// The text before the first separator.
inline PaddedView first_run(PaddedView text, const ByteSet& separators) {
  std::size_t size = 0;
  while (size < text.size() && !separators.contains(text[size])) ++size;
  return text.substr(0, size);
}

}  // namespace mrmpi
