#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "files/stream.hpp"
#include "mrmpi/detail/text_buffer.hpp"
#include "mrmpi/detail/units.hpp"

namespace mrmpi {

enum class KeyOrder : std::uint8_t { bytes, number };

/// What a merge holds of each of `count` texts, unless a key is longer.
constexpr std::size_t merge_buffer_bytes(std::size_t count) {
  return std::clamp<std::size_t>(16 * kMiB / (count + 1), 4 * kKiB, 256 * kKiB);
}

/// Whether merge_lines() would find the keys in byte order.
bool has_sorted_lines(std::unique_ptr<Stream> text);

/// Merges lines of any length by their keys: what precedes the first tab, or the first 16 MiB of
/// that. Each text's lines keep their order, and equal keys go in the order of `texts`. A last line
/// that has no end gets one.
void merge_lines(std::vector<std::unique_ptr<Stream>> texts, KeyOrder order, TextBuffer& out);

}  // namespace mrmpi
