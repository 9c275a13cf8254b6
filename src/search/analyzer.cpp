#include "search/analyzer.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/units.hpp"
#include "text/lines.hpp"

namespace mrmpi::search {

using Kind = Query::Kind;

namespace {

TokenRules without_filters(TokenRules rules) {
  rules.stopwords.clear();
  rules.stems = false;
  return rules;
}

TokenRules as_a_reader(const TokenRules& rules) {
  return {"unicode", "lower", rules.stem, rules.stopwords};
}

std::string with_straight_apostrophes(std::string_view text) {
  return boost::replace_all_copy(std::string(text), "’", "'");
}

Query joined_words(Kind kind, std::vector<Term> terms) {
  std::vector<Query> each;
  each.reserve(terms.size());
  for (Term& term : terms) each.push_back({Kind::word, {std::move(term)}});
  return join(kind, std::move(each));
}

Query in_a_row(std::vector<Term> terms) {
  if (terms.empty()) return {};
  const Kind kind = terms.size() == 1 ? Kind::word : Kind::phrase;
  return {kind, std::move(terms)};
}

}  // namespace

void Analyzer::Splitter::for_each(PaddedView text, const std::function<void(const Word&)>& use) {
  if (!tokenizer_) tokenizer_ = std::make_unique<Tokenizer>(rules_, kMiB);
  tokenizer_->start(text);
  for (auto batch = tokenizer_->next(); batch.size > 0; batch = tokenizer_->next()) {
    for (std::size_t i = 0; i < batch.size; ++i) use(batch[i]);
  }
}

std::vector<Term> Analyzer::Splitter::terms_of(std::string_view text) {
  std::vector<Term> terms;
  for_each(PaddedString(text).view(), [&](const Word& word) {
    terms.push_back({.spellings = {std::string(word.text)},
                     .position = static_cast<std::uint32_t>(word.position)});
    check_term_count(terms.size());
  });
  return terms;
}

Analyzer::Analyzer(const TokenRules& rules, bool has_positions)
    : has_spellings_(rules.tokens != "unicode" || rules.letter_case != "lower" || !rules.folds),
      has_positions_(has_positions),
      has_stems_(!rules.stem.empty()),
      own_(rules),
      own_plain_(without_filters(rules)),
      read_(as_a_reader(rules)),
      read_plain_(without_filters(as_a_reader(rules))) {}

void Analyzer::read_term(PaddedView term, const std::function<void(PaddedView)>& use) {
  // A term that is a bare word has been stemmed already, and a stem's stem may be another word.
  bool is_bare = false;
  if (has_stems_)
    read_plain_.for_each(term, [&](const Word& word) { is_bare = word.text == term; });
  is_bare ? use(term) : read_.for_each(term, [&](const Word& word) { use(word.text); });
}

Query Analyzer::words(std::string_view text, Kind kind) {
  if (!has_spellings_) return joined_words(kind, own_.terms_of(text));
  std::vector<Query> pieces;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* const end = std::find_if(at, text.end(), is_space);
    if (end != at) pieces.push_back(read_piece({at, end}, kind));
    check_term_count(pieces.size());
    at = std::find_if_not(end, text.end(), is_space);
  }
  return join(kind, std::move(pieces));
}

/// `piece` has no whitespace.
Query Analyzer::read_piece(std::string_view piece, Kind kind) {
  std::vector<Term> own = own_.terms_of(with_straight_apostrophes(piece));
  // Punctuation such as -> is no word to a reader, but the index may have it as a term.
  if (read_plain_.terms_of(piece).empty()) return joined_words(kind, std::move(own));
  std::vector<Term> read = read_.terms_of(piece);
  for (Term& term : read) term.as_read = term.spellings[0];
  if (read.empty() || own.empty() || own.size() == read.size())
    return joined_words(kind, std::move(read));
  // The index cuts it otherwise: it may have don't as don and t, or f(x) as one term.
  Query as_indexed =
      has_positions_ ? in_a_row(std::move(own)) : joined_words(Kind::all, std::move(own));
  return join(Kind::any, {joined_words(Kind::all, std::move(read)), std::move(as_indexed)});
}

Query Analyzer::phrase(std::string_view text) {
  if (!has_spellings_) return in_a_row(own_.terms_of(text));
  // The index may have cut words at one kind of apostrophe, and not at the other.
  const std::string straight = with_straight_apostrophes(text);
  Query one = spelled_phrase(straight);
  Query other = spelled_phrase(boost::replace_all_copy(straight, "'", "’"));
  return one.terms.size() == other.terms.size()
             ? one
             : join(Kind::any, {std::move(one), std::move(other)});
}

Query Analyzer::spelled_phrase(std::string_view text) {
  std::vector<Term> terms = own_.terms_of(text);
  for (Term& term : terms) {
    std::vector<std::string> read;
    read_term(PaddedString(term.spellings[0]).view(),
              [&](PaddedView word) { read.emplace_back(word); });
    if (read.size() == 1) term.as_read = read[0];
  }
  return in_a_row(std::move(terms));
}

Query Analyzer::quoted(std::string_view text) {
  std::vector<Term> terms = own_.terms_of(text);
  return terms.size() > 1 ? phrase(text) : in_a_row(std::move(terms));
}

Query Analyzer::prefix(std::string_view text) {
  const PaddedString padded(text);
  Term last;
  std::size_t offset = 0;
  const auto take_last = [&](const Word& word) {
    last.prefix = word.text;
    offset = word.offset;
  };
  read_plain_.for_each(padded.view(), take_last);
  const bool is_read = has_spellings_ && !last.prefix.empty();
  if (!is_read) own_plain_.for_each(padded.view(), take_last);
  if (last.prefix.empty()) {
    throw UsageError(fmt::format(
        "{}* has no word before the *; write the start of one, as in aero*", printable(text, 40)));
  }
  // The prefix must match itself as a whole word, even if that word's stem is shorter.
  const std::vector<Term> whole = (is_read ? read_ : own_).terms_of(text.substr(offset));
  const std::string& stem = whole.empty() ? last.prefix : whole[0].spellings[0];
  if (is_read) {
    last.as_read = stem;
  } else if (!stem.starts_with(last.prefix)) {
    last.spellings = {stem};
  }
  Query before = read_plain_.terms_of(text.substr(0, offset)).empty()
                     ? Query()
                     : words(text.substr(0, offset));
  return join(Kind::any, {std::move(before), {Kind::word, {std::move(last)}}});
}

}  // namespace mrmpi::search
