#pragma once

#include <cstdint>
#include <memory>

#include "mrmpi/detail/byte_set.hpp"
#include "mrmpi/text_input.hpp"

namespace mrmpi {

/// The positions that are left unused between two fields of a document, so that no phrase spans
/// them.
inline constexpr std::uint64_t kFieldGap = 100;

class Tokenizer {
 public:
  /// Throws UsageError for rules that it doesn't know. Its cache stays within `memory_bytes`.
  Tokenizer(const TokenRules& rules, std::uint64_t memory_bytes);
  Tokenizer(Tokenizer&& other) noexcept;
  Tokenizer& operator=(Tokenizer&& other) noexcept;
  ~Tokenizer();

  /// Text can be cut after any of these bytes with no change to its words.
  [[nodiscard]] const ByteSet& separators() const;

  void start(PaddedView text);
  /// Goes on with more of the same text, once next() has given nothing.
  void append(PaddedView text);
  /// The same for another field of the document. Its offsets count as if a line feed came before
  /// it.
  void start_field(PaddedView text);
  /// The next words, valid until the next call. Empty only at the end of the text.
  WordBatch next();
  /// Words passed since start(), stop words included.
  [[nodiscard]] std::uint64_t word_count() const;

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace mrmpi
