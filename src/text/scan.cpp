#include "text/scan.hpp"

#include <array>
#include <bit>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "text/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "text/scan_masks.inc"

HWY_BEFORE_NAMESPACE();
namespace mrmpi::HWY_NAMESPACE {

Offsets scan_bytes(PaddedView window, const ByteSet& set, std::uint32_t* found) {
  std::uint32_t* end = found;
  for (std::size_t at = 0; at < window.size(); at += kStride) {
    end = append_few_offsets(mask_of(window, at, set) & mask_of_text(window, at), at, end);
  }
  return {found, end};
}

Offsets scan_ends_and_pairs(PaddedView text, std::size_t start, char twice, std::uint32_t* found) {
  const PaddedView window = text.substr(start, kWindowBytes);
  std::uint32_t* end = found;
  Mask previous = start > 0 && text[start - 1] == twice ? ~Mask{0} : 0;
  for (std::size_t at = 0; at < window.size(); at += kStride) {
    const Mask singles = mask_equal(window, at, twice);
    const Mask stops = mask_equal(window, at, '\n') | mask_equal(window, at, '\r') |
                       (singles & following(singles, previous));
    end = append_few_offsets<6>(stops & mask_of_text(window, at), at, end);
    previous = singles;
  }
  return {found, end};
}

std::size_t sum_line_feeds(PaddedView text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += kStride) {
    count += hwy::PopCount(mask_equal(text, at, '\n') & mask_of_text(text, at));
  }
  return count;
}

LineCounts sum_lines(PaddedView text) {
  LineCounts counts;
  Mask previous = 0;
  for (std::size_t at = 0; at < text.size(); at += kStride) {
    const Mask line_feeds = mask_equal(text, at, '\n') & mask_of_text(text, at);
    const Mask inside = ~(line_feeds | mask_equal(text, at, '\r')) & mask_of_text(text, at);
    counts.line_feeds += hwy::PopCount(line_feeds);
    counts.filled += hwy::PopCount(inside & ~following(inside, previous));
    previous = inside;
  }
  return counts;
}

Offsets scan_lead_bytes(PaddedView window, std::uint32_t* found) {
  std::uint32_t* end = found;
  for (std::size_t at = 0; at < window.size(); at += kStride) {
    end = append_offsets(mask_above(window, at, 0xc1) & mask_of_text(window, at), at, end);
  }
  return {found, end};
}

Offsets scan_edges(PaddedView window, const ByteSet& separators, std::uint32_t* found) {
  std::uint32_t* end = found;
  Mask previous = 0;
  for (std::size_t at = 0; at <= window.size(); at += kStride) {
    const Mask inside = ~mask_of(window, at, separators) & mask_of_text(window, at);
    end = append_offsets(inside ^ following(inside, previous), at, end);
    previous = inside;
  }
  return {found, end};
}

Chunks scan_chunks(PaddedView window, const ChunkClasses& classes, std::uint32_t* edges,
                   std::uint32_t* mixed_ends) {
  std::uint32_t* edges_end = edges;
  std::uint32_t* mixed_end = mixed_ends;
  Mask previous_solid = 0;
  Mask previous_inside = 0;
  bool carry = false;
  for (std::size_t at = 0; at <= window.size(); at += kStride) {
    const Mask joiners = mask_of(window, at, classes.joiners);
    const Mask solid =
        ~(mask_of(window, at, classes.separators) | joiners) & mask_of_text(window, at);
    const std::size_t beyond = at + kStride;
    const bool solid_beyond = beyond < window.size() &&
                              !classes.separators.contains(window[beyond]) &&
                              !classes.joiners.contains(window[beyond]);
    const Mask before_solid = solid >> 1 | static_cast<Mask>(solid_beyond) << (kStride - 1);
    const Mask inside = solid | (joiners & following(solid, previous_solid) & before_solid);
    const Mask changes = inside ^ following(inside, previous_inside);
    edges_end = append_offsets(changes, at, edges_end);

    // At a mask's edge, a neighbour is unknown and counts as not plain, which is only slower.
    const Mask plain = mask_of(window, at, classes.plain) & inside;
    const Mask unusual =
        inside & ~plain & ~(mask_of(window, at, classes.plain_inside) & plain << 1 & plain >> 1);
    // Adding a bit anywhere in a run of ones carries to the run's end.
    const Mask partial = inside + unusual;
    const Mask sum = partial + static_cast<Mask>(carry);
    carry = partial < inside || sum < partial;
    mixed_end = append_offsets(sum & ~inside, at, mixed_end);

    previous_solid = solid;
    previous_inside = inside;
  }
  return {{edges, edges_end}, {mixed_ends, mixed_end}};
}

bool copy_lowered(PaddedView text, char* to) {
  const ByteTag tag;
  Mask beyond_ascii = 0;
  for (std::size_t at = 0; at < text.size(); at += kStride) {
    beyond_ascii |= mask_above(text, at, 0x7f) & mask_of_text(text, at);
    for (std::size_t i = at; i < at + kStride; i += hn::Lanes(tag)) {
      const auto bytes = load_bytes(text, i);
      const auto capital = hn::Lt(hn::Sub(bytes, hn::Set(tag, 'A')), hn::Set(tag, 26));
      const auto lowered = hn::Or(bytes, hn::IfThenElseZero(capital, hn::Set(tag, 'a' - 'A')));
      hn::StoreU(lowered, tag, reinterpret_cast<std::uint8_t*>(to + i));
    }
  }
  return beyond_ascii == 0;
}

}  // namespace mrmpi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mrmpi {

HWY_EXPORT(scan_bytes);
HWY_EXPORT(scan_ends_and_pairs);
HWY_EXPORT(sum_line_feeds);
HWY_EXPORT(sum_lines);
HWY_EXPORT(scan_lead_bytes);
HWY_EXPORT(scan_edges);
HWY_EXPORT(scan_chunks);
HWY_EXPORT(copy_lowered);

Offsets find_bytes(PaddedView window, const ByteSet& set, OffsetBuffer& found) {
  return HWY_DYNAMIC_DISPATCH(scan_bytes)(window, set, found.data());
}

Offsets find_line_ends_and_pairs(PaddedView text, std::size_t start, char twice,
                                 OffsetBuffer& found) {
  return HWY_DYNAMIC_DISPATCH(scan_ends_and_pairs)(text, start, twice, found.data());
}

std::size_t count_line_feeds(PaddedView text) { return HWY_DYNAMIC_DISPATCH(sum_line_feeds)(text); }

LineCounts count_lines(PaddedView text) { return HWY_DYNAMIC_DISPATCH(sum_lines)(text); }

Offsets find_lead_bytes(PaddedView window, OffsetBuffer& found) {
  return HWY_DYNAMIC_DISPATCH(scan_lead_bytes)(window, found.data());
}

Offsets find_edges(PaddedView window, const ByteSet& separators, OffsetBuffer& found) {
  return HWY_DYNAMIC_DISPATCH(scan_edges)(window, separators, found.data());
}

Chunks find_chunks(PaddedView window, const ChunkClasses& classes, OffsetBuffer& edges,
                   OffsetBuffer& mixed_ends) {
  return HWY_DYNAMIC_DISPATCH(scan_chunks)(window, classes, edges.data(), mixed_ends.data());
}

bool lower_ascii(PaddedView text, char* to) { return HWY_DYNAMIC_DISPATCH(copy_lowered)(text, to); }

}  // namespace mrmpi
#endif
