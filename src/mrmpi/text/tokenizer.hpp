#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mrmpi/base/byte_set.hpp"
#include "mrmpi/base/padded.hpp"

namespace mrmpi {

/// How text becomes terms. The strings are spelled as on the command line.
struct TokenRules {
  std::string tokens = "whitespace";
  std::string letter_case = "keep";
  /// A Snowball language, or empty.
  std::string stem;
  std::vector<std::string> stopwords;
};

struct Word {
  /// The term, after lowering and stemming.
  PaddedView text;
  /// Where the word starts in the text given to Tokenizer::start.
  std::uint32_t offset = 0;
  /// How many words precede it there, stop words included.
  std::uint32_t position = 0;
};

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
  /// The next words, valid until the next call. Empty only at the end of the text.
  std::span<const Word> next();
  /// Words passed since start(), stop words included.
  [[nodiscard]] std::uint32_t word_count() const;

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace mrmpi
