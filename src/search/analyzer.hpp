#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "search/query.hpp"
#include "text/tokenizer.hpp"

namespace mrmpi::search {

/// Turns text into queries for an index.
///
/// Under --tokens unicode --case lower, the index's terms are the words that a reader sees. Under
/// other rules a word has many spellings, such as `Whale` and `whale.`, so a Term is given
/// `as_read`.
class Analyzer {
 public:
  /// The rules that the index was built with.
  Analyzer(const TokenRules& rules, bool has_positions);

  /// A query for the words of `text`, joined by `kind`, which is `any` or `all`.
  Query words(std::string_view text, Query::Kind kind = Query::Kind::any);
  /// A query for the words of `text` in a row.
  Query phrase(std::string_view text);
  /// As phrase(), except that a single word matches only that term, and no other spelling.
  Query quoted(std::string_view text);
  /// As words(), except that the last word is a prefix, and isn't stemmed. Throws UsageError if
  /// there is no word.
  Query prefix(std::string_view text);

  /// Calls use(word) for the words that a reader sees in one of the index's terms.
  void read_term(PaddedView term, const std::function<void(PaddedView)>& use);

 private:
  /// A tokenizer that is made when it is first used.
  class Splitter {
   public:
    explicit Splitter(TokenRules rules) : rules_(std::move(rules)) {}
    void for_each(PaddedView text, const std::function<void(const Word&)>& use);
    /// A Term for each word of `text`, with that word as its only spelling.
    std::vector<Term> terms_of(std::string_view text);

   private:
    TokenRules rules_;
    std::unique_ptr<Tokenizer> tokenizer_;
  };

  Query read_piece(std::string_view piece, Query::Kind kind);
  Query spelled_phrase(std::string_view text);

  bool has_spellings_;
  bool has_positions_;
  bool has_stems_;
  // `own_` cuts text by the index's rules, and `read_` by --tokens unicode --case lower. The plain
  // ones neither stem nor drop stop words.
  Splitter own_;
  Splitter own_plain_;
  Splitter read_;
  Splitter read_plain_;
};

/// The query language of docs/search.md. Throws UsageError.
Query parse_query(std::string_view text, Analyzer& analyzer);

}  // namespace mrmpi::search
