// either  := both {OR both}
// both    := negated {AND negated | NOT negated}
// negated := NOT negated | signed {signed}
// signed  := [+ | -] atom
// atom    := word | prefix* | "phrase" | ( either )

#include <fmt/format.h>

#include <optional>

#include "search/analyzer.hpp"
#include "search/query_lexer.hpp"

namespace mrmpi::search {

namespace {

std::size_t count_terms(const Query& query) {
  std::size_t count = query.terms.size();
  for (const Query& child : query.children) count += count_terms(child);
  return count;
}

class Parser {
 public:
  Parser(std::string_view text, Analyzer& analyzer) : lexer_(text), analyzer_(analyzer) {}

  Query parse() {
    Query query = either(0);
    if (lexer_.symbol() != Symbol::end) {
      lexer_.fail(R"x(this ) closes nothing; write \) for the character itself)x");
    }
    check_term_count(count_terms(query));
    return query;
  }

 private:
  using Kind = Query::Kind;
  using Symbol = Lexer::Symbol;

  bool accept(Symbol symbol) {
    if (lexer_.symbol() != symbol) return false;
    lexer_.advance();
    return true;
  }

  Query either(std::size_t depth) {
    std::vector<Query> children;
    bool has_signs = false;
    do {
      children.push_back(both(depth, has_signs));
    } while (accept(Symbol::or_));
    // Lucene applies a sign across an OR, and a reader wouldn't.
    if (has_signs && children.size() > 1)
      lexer_.fail("+ or - beside OR can be read in two ways; add parentheses");
    return join(Kind::any, std::move(children));
  }

  Query both(std::size_t depth, bool& has_signs) {
    std::vector<Query> children;
    do {
      children.push_back(negated(depth, has_signs));
    } while (accept(Symbol::and_) || lexer_.symbol() == Symbol::not_);
    return join(Kind::all, std::move(children));
  }

  Query negated(std::size_t depth, bool& has_signs) {
    if (depth > kMostQueryDepth) {
      lexer_.fail(fmt::format("it nests over {} deep; simplify it", kMostQueryDepth));
    }
    if (accept(Symbol::not_)) return wrap(Kind::negation, negated(depth + 1, has_signs));

    std::vector<Query> plain;
    std::vector<Query> signed_ones;
    bool has_required = false;
    do {
      const bool is_required = accept(Symbol::plus);
      const bool is_excluded = !is_required && accept(Symbol::minus);
      Query next = atom(depth);
      has_required = has_required || (is_required && !next.is_empty());
      (is_required || is_excluded ? signed_ones : plain)
          .push_back(is_excluded ? wrap(Kind::negation, std::move(next)) : std::move(next));
    } while (lexer_.symbol() <= Symbol::minus && lexer_.symbol() != Symbol::close);
    has_signs = has_signs || !signed_ones.empty();
    Query rest = join(Kind::any, std::move(plain));
    signed_ones.push_back(has_required ? wrap(Kind::optional, std::move(rest)) : std::move(rest));
    return join(Kind::all, std::move(signed_ones));
  }

  Query atom(std::size_t depth) {
    Query query;
    if (lexer_.symbol() == Symbol::word) {
      query = analyzer_.words(lexer_.text());
    } else if (lexer_.symbol() == Symbol::prefix) {
      query = analyzer_.prefix(lexer_.text());
    } else if (lexer_.symbol() == Symbol::phrase) {
      query = analyzer_.quoted(lexer_.text());
    } else if (accept(Symbol::open)) {
      query = either(depth + 1);
      if (lexer_.symbol() != Symbol::close)
        lexer_.fail(R"x(a ( is never closed; write \( for the character itself)x");
    } else {
      lexer_.fail("a word is missing here; to search for AND, OR or NOT, put it in quotes");
    }
    lexer_.advance();
    return query;
  }

  Lexer lexer_;
  Analyzer& analyzer_;
};

}  // namespace

Query parse_query(std::string_view text, Analyzer& analyzer) {
  return Parser(text, analyzer).parse();
}

}  // namespace mrmpi::search
