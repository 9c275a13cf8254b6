#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compact/conversion.hpp"
#include "search/query_file.hpp"
#include "search/ranking.hpp"
#include "search/spellings.hpp"
#include "search/texts.hpp"
#include "tools/formats.hpp"
#include "tools/search_options.hpp"
#include "tools/standard_output.hpp"
#include "tools/tool.hpp"

namespace mrmpi::search {

namespace {

/// One run of `search` on an index.
class Search {
 public:
  Search(const SearchOptions& options, const std::string& folder, const std::string& scratch,
         TextBuffer& out)
      : options_(options),
        index_(compact::open_index(folder, scratch)),
        analyzer_(index_->facts().tokens, index_->facts().layout.has_positions),
        spellings_(*index_, analyzer_, scratch),
        ranker_(*index_, options.bm25),
        out_(out) {}

  /// Returns how many documents' text it couldn't read.
  std::uint64_t answer(const std::string& text) {
    Query query = parse_query(text, analyzer_);
    if (query.is_empty())
      tell_user("the query has only stop words or punctuation; add other words");
    spellings_.find(query);
    const std::vector<Ranked> ranked = ranker_.rank(query, options_.top);

    std::map<compact::DocumentNumber, Lines> contexts;
    const std::uint64_t unread = options_.context ? find_contexts(query, ranked, contexts) : 0;
    if (options_.json) out_ << '[';
    for (const Ranked& each : ranked) {
      if (options_.json && &each != ranked.data()) out_ << ",\n ";
      const Lines& lines = contexts[each.document];
      options_.json ? print_json(out_, each, lines) : print_text(out_, each, lines);
    }
    if (options_.json) out_ << "]\n";
    return unread;
  }

  void print_run(const std::vector<NamedQuery>& named) {
    std::vector<Query> queries = analyze(named);
    for (std::size_t i = 0; i < queries.size(); ++i)
      search::print_run(out_, named[i].id, rank(std::move(queries[i])));
  }

  void evaluate(std::vector<NamedQuery> named, const Judgments& judgments) {
    std::erase_if(named, [&](const NamedQuery& each) { return !judgments.contains(each.id); });
    if (named.empty()) {
      throw Error(fmt::format("{} judges queries such as {}, and {} has none of those ids",
                              printable(options_.qrels), printable(judgments.begin()->first, 60),
                              printable(options_.queries)));
    }
    std::vector<Query> queries = analyze(named);
    Measures measures;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const Grades& grades = judgments.at(named[i].id);
      std::vector<RunLine> run;
      for (const Ranked& each : rank(std::move(queries[i])))
        run.push_back(as_run_line(each, grades));
      measures.add(std::move(run), grades);
    }
    if (measures.queries == 0) throw Error("no judged query finds any document");
    if (measures.queries < judgments.size()) {
      tell_user(
          fmt::format("{} of the {} judged queries find nothing or weren't given; as with "
                      "trec_eval, the means leave them out",
                      judgments.size() - measures.queries, judgments.size()));
    }
    if (measures.recall == 0)
      tell_user("no relevant document was found; check that the index has the judgments' ids");
    print_measures(out_, measures, options_.top);
  }

 private:
  std::vector<Ranked> rank(Query query) {
    spellings_.find(query);
    return ranker_.rank(query, options_.top);
  }

  /// Returns how many documents' text it couldn't read.
  std::uint64_t find_contexts(const Query& query, std::vector<Ranked> matches,
                              std::map<compact::DocumentNumber, Lines>& contexts) const {
    Texts texts(*index_, options_.sources);
    OccurrenceFinder finder(query, index_->facts().tokens);
    std::uint64_t unread = 0;
    std::ranges::sort(matches, {}, &Ranked::document);
    for (const Ranked& match : matches) {
      std::vector<MatchingLine>& lines = contexts[match.document].emplace();
      try {
        lines = context_of(match, texts, finder);
      } catch (const Error& error) {
        tell_user(error.what());
        ++unread;
      }
    }
    return unread;
  }

  std::vector<MatchingLine> context_of(const Ranked& match, Texts& texts,
                                       OccurrenceFinder& finder) const {
    const std::vector<Occurrence> found = finder.find(texts.open(match.document), match.name);
    if (found.empty()) return {};
    const std::unique_ptr<Stream> text = texts.open(match.document).text;
    return options_.width ? concordance(found, *text, match.name, *options_.width)
                          : lines_with(found, *text, match.name);
  }

  std::vector<Query> analyze(const std::vector<NamedQuery>& named) {
    std::vector<Query> queries;
    for (const auto& [id, text] : named) {
      try {
        queries.push_back(options_.match == "phrase" ? analyzer_.phrase(text)
                          : options_.match == "all"  ? analyzer_.words(text, Query::Kind::all)
                                                     : analyzer_.words(text));
        ranker_.check(queries.back());
      } catch (const Error& error) {
        throw Error(fmt::format("query {}: {}", printable(id, 60), error.what()));
      }
    }

    return queries;
  }

  const SearchOptions& options_;

  std::unique_ptr<compact::Index> index_;
  Analyzer analyzer_;
  Spellings spellings_;
  Ranker ranker_;
  TextBuffer& out_;
};

class SearchTool final : public Tool {
 public:
  Options options() override {
    Options all = options_.declare();
    all.insert(all.end(), {sources_option(options_.sources), scratch_option()});
    return all;
  }

  void run(const Arguments& operands) override {
    options_.settle(operands);
    StandardOutput standard_output;
    if (options_.context && !options_.json) standard_output.always_show_controls();
    TextBuffer out(standard_output, 64 * kKiB);
    Search search(options_, operands[0], scratch_, out);
    std::uint64_t unread = 0;
    if (options_.queries.empty()) {
      unread = search.answer(fmt::to_string(fmt::join(operands.begin() + 1, operands.end(), " ")));
    } else if (options_.qrels.empty()) {
      search.print_run(read_query_file(options_.queries));
    } else {
      search.evaluate(read_query_file(options_.queries), read_judgments(options_.qrels));
    }
    out.flush();
    standard_output.finish();
    if (unread > 0) fail_for_texts(unread);
  }

 private:
  SearchOptions options_;
};

}  // namespace

}  // namespace mrmpi::search

std::unique_ptr<mrmpi::Tool> mrmpi::make_search() { return std::make_unique<search::SearchTool>(); }
