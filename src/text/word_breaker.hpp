#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace mrmpi {

inline constexpr char32_t kZeroWidthSpace = 0x200b;

/// The text between two word boundaries.
struct Segment {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  /// A word or a number, and not space, punctuation or a symbol.
  bool is_word = false;
};

/// ICU's word boundaries, whatever the locale. Bytes that aren't UTF-8 count as letters, so that
/// text in the wrong encoding shows in the keys, and is warned of.
class WordBreaker {
 public:
  /// With `as_seen`, words end where a reader sees a gap: at a narrow no-break space, but not at a
  /// zero-width space, except in scripts such as Thai that have no other spaces.
  explicit WordBreaker(bool as_seen);
  ~WordBreaker();

  /// `text` must last while its segments are taken.
  void start(std::string_view text);
  std::optional<Segment> next();

  bool is_one_word(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mrmpi
