#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "mrmpi/detail/padded.hpp"

namespace mrmpi::streaming {

struct Pair {
  PaddedView key;
  PaddedView value;
};

/// A link of the chain that a split's or a part's pairs pass through. It owns the links after it.
class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  /// The views last until it returns.
  virtual void add(PaddedView key, PaddedView value) = 0;
  /// The same for many pairs with empty values, which a step may take faster together.
  virtual void add_keys(std::span<const PaddedView> keys) {
    for (const PaddedView key : keys) add(key, {});
  }
  /// Passes on all that it and the later links hold back. Call it once.
  virtual void finish() = 0;
};

using Steps = std::unique_ptr<Step>;

/// Where a line's key ends.
struct KeyEnd {
  /// A separator that no line holds, so that the whole line is the key.
  static constexpr const char* kNever = "\n";
  std::string separator = "\t";
  std::uint64_t fields = 1;

  /// A line with too few separators is all key.
  [[nodiscard]] Pair split(PaddedView line) const {
    std::size_t after = 0;
    for (std::uint64_t field = 0; field < fields; ++field) {
      const std::size_t at =
          separator.size() == 1 ? line.find(separator[0], after) : line.find(separator, after);
      if (at == PaddedView::npos) return {line, {}};
      after = at + separator.size();
    }
    return {line.substr(0, after - separator.size()), line.substr(after)};
  }
};

}  // namespace mrmpi::streaming
