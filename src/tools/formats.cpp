#include "tools/formats.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "result/postings.hpp"

namespace mrmpi::search {

namespace {

constexpr std::uint64_t kMillion = 1'000'000;

std::uint64_t millionths(Score score) {
  return static_cast<std::uint64_t>(std::llrint(score * kMillion));
}

/// With six decimals.
void print_score(TextBuffer& out, Score score) {
  const std::uint64_t number = millionths(score);
  char* const point = put_decimal(out.cursor(), number / kMillion);
  char* const end = put_decimal(point, kMillion + number % kMillion);
  *point = '.';
  out.commit(end);
}

}  // namespace

void print_text(TextBuffer& out, const Ranked& match, const Lines& lines) {
  if (!lines) {
    print_score(out << escape_name(match.name, '\t') << '\t', match.score);
    out << '\n';
    return;
  }
  const std::string name = escape_name(match.name, ':');
  for (const MatchingLine& line : *lines)
    out << name << ':' << line.number << ':' << line.text << '\n';
}

void print_json(TextBuffer& out, const Ranked& match, const Lines& lines) {
  using Json = nlohmann::ordered_json;
  Json json = {{"name", std::string(match.name)}, {"score", match.score}};
  if (!is_clean_utf8(match.name)) {
    json["name_bytes"] = std::vector<std::uint8_t>(match.name.begin(), match.name.end());
  }
  if (lines) {
    Json& all = json["lines"] = Json::array();
    for (const MatchingLine& line : *lines)
      all.push_back({{"number", line.number}, {"text", line.text}});
  }
  out << json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print_run(TextBuffer& out, std::string_view query_id, std::span<const Ranked> matches) {
  const PostingSyntax& spaced = syntax_of(Postings::counts);
  const PaddedString start(escape_name(query_id, spaced.separator) + " Q0 ");
  const PaddedString end(" mrmpi\n");
  PaddedString escaped;
  for (std::uint64_t rank = 0; const Ranked& match : matches) {
    out << start.view();
    needs_escaping(match.name, spaced) ? out << escape_name(match.name, spaced, escaped)
                                       : out << match.name;
    print_score(out << ' ' << ++rank << ' ', match.score);
    out << end.view();
  }
}

RunLine as_run_line(const Ranked& match, const Grades& grades) {
  RunLine line = {escape_name(match.name, ' '),
                  static_cast<double>(millionths(match.score)) / kMillion};
  auto judged = grades.find(match.name);
  if (judged == grades.end()) judged = grades.find(line.name);
  if (judged != grades.end()) line.grade = judged->second;
  return line;
}

void print_measures(TextBuffer& out, const Measures& measures, std::uint64_t top) {
  out << fmt::format("{:<22}\tall\t{}\n", "num_q", measures.queries);
  const auto print_mean = [&](const std::string& name, double sum) {
    out << fmt::format("{:<22}\tall\t{:.4f}\n", name, sum / static_cast<double>(measures.queries));
  };
  print_mean("map", measures.average_precision);
  print_mean("recip_rank", measures.reciprocal_rank);
  print_mean(fmt::format("recall_{}", top), measures.recall);
  print_mean(fmt::format("ndcg_cut_{}", Measures::kNdcgDepth), measures.ndcg);
}

}  // namespace mrmpi::search
