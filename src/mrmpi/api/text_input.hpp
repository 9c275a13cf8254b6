#pragma once

#include <iterator>
#include <optional>

#include "mrmpi/api/emitter.hpp"
#include "mrmpi/api/options.hpp"
#include "mrmpi/api/settings.hpp"
#include "mrmpi/text/documents.hpp"
#include "mrmpi/text/tokenizer.hpp"

namespace mrmpi {

/// The words of a text, in one pass. Each lasts until the next.
class Words {
 public:
  class Iterator {
   public:
    explicit Iterator(Tokenizer& tokenizer) : tokenizer_(&tokenizer) { refill(); }
    const Word& operator*() const { return *at_; }
    Iterator& operator++() {
      if (++at_ == end_) refill();
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return at_ == end_; }

   private:
    void refill() {
      const std::span<const Word> batch = tokenizer_->next();
      at_ = batch.data();
      end_ = at_ + batch.size();
    }

    Tokenizer* tokenizer_;
    const Word* at_ = nullptr;
    const Word* end_ = nullptr;
  };

  explicit Words(Tokenizer& tokenizer) : tokenizer_(tokenizer) {}
  [[nodiscard]] Iterator begin() const { return Iterator(tokenizer_); }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  /// How many have been passed, stop words included.
  [[nodiscard]] std::uint32_t passed() const { return tokenizer_.word_count(); }

 private:
  Tokenizer& tokenizer_;
};

/// A line document, or the next stretch of a file document.
struct Text {
  /// The line's id, or the file's name.
  PaddedView document;
  /// Where it starts in its document. A word's own offset counts from here.
  std::uint64_t offset;
  Words words;
};

/// Turns records into documents and words, as the command line says.
class TextInput {
 public:
  TokenRules tokens;
  DocumentRules documents;

  Options options();
  /// Call it once, after the options have their values.
  Settings prepare(Settings settings);
  /// Nothing for a line that is blank or skipped.
  std::optional<Text> read(const Record& record, MapContext& out);

  [[nodiscard]] bool documents_are_files() const { return !parser_; }

 private:
  std::string stopwords_file_;
  std::optional<Tokenizer> tokenizer_;
  std::optional<DocumentParser> parser_;
  PaddedString id_;
};

}  // namespace mrmpi
