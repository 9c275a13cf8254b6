#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "files/format.hpp"
#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/detail/padded.hpp"
#include "text/scan.hpp"

namespace mrmpi {

/// Cuts text into lines, which end in LF, CRLF or a lone CR; the last needs no end.
class LineSplitter {
 public:
  /// The lines of `text` without their ends, blank ones included. Valid until the next call.
  std::span<const PaddedView> split(PaddedView text);

 private:
  OffsetBuffer ends_;
  std::vector<PaddedView> lines_;
};

/// The size of the whole lines in `text`, given that none ends before `from`. A CR at the very end
/// may be half of a CRLF.
inline std::size_t whole_lines(std::string_view text, std::size_t from) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  const std::size_t last = text.substr(from).find_last_of("\n\r");
  return last == std::string_view::npos ? 0 : from + last + 1;
}

/// Whether `byte` is in kWhitespace.
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// `text` without the ASCII whitespace at its ends.
inline PaddedView trim(PaddedView text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

/// Whether the two are the same but for the case of ASCII letters.
inline bool same_but_for_case(std::string_view a, std::string_view b) {
  const auto lower = [](char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
  };
  return std::ranges::equal(a, b, {}, lower, lower);
}

inline bool is_all_digits(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char byte) { return byte >= '0' && byte <= '9'; });
}

/// Files that have been joined may each start with a BOM.
inline PaddedView without_bom(PaddedView line) {
  return line.starts_with(kUtf8Bom) ? line.substr(kUtf8Bom.size()) : line;
}

inline bool is_blank(PaddedView text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text.empty();
}

}  // namespace mrmpi
