#pragma once

// Random documents and queries, and the answers that a scan of every document gives.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace mrmpi::test {

class SearchModel {
 public:
  /// By document, in the order of names; nothing where it doesn't match.
  using Scores = std::vector<std::optional<double>>;
  struct Answer {
    std::string query;
    Scores scores;
  };
  static constexpr const char* kStopword = "w2";

  /// The names hold every byte that some format escapes, and sort differently once escaped.
  SearchModel(int documents, int longest) {
    const std::vector<std::string> marks = {"",  "",    "a b", "a!",  "a,",   "a)",
                                            "%", "%20", ":1",  ", 2", "\x01", "\xff"};
    for (int i = 0; i < documents; ++i) {
      auto& words =
          texts_["d" + marks[below(12)] + std::string(below(40), '-') + std::to_string(i)];
      words.resize(below(longest));
      std::ranges::generate(words, [&] { return word(); });
      terms_ += length_of(words);
    }
  }

  /// By name.
  [[nodiscard]] std::map<std::string, std::string> documents() const {
    std::map<std::string, std::string> all;
    for (const auto& [name, words] : texts_) {
      std::string& text = all[name];
      for (const int each : words) text += spell(each) + " ";
    }
    return all;
  }

  Answer random_query(bool has_phrases, int depth = 0) {
    const int choice = depth == 0 ? below(10) : below(depth < 3 ? 16 : 8) + (depth < 3 ? 0 : 8);
    if (choice == 8) return prefix();
    if (choice == 9 && has_phrases) return phrase();
    if (choice >= 8) return single(term());
    Answer left = random_query(has_phrases, depth + 1);
    if (choice == 0) return combine(everything(), "NOT", left);
    for (int more = choice == 1 ? 8 : 1; more > 0; --more) {
      const char* name = std::array{"", "", "", "", "OR", "AND", "+", "NOT"}[choice];
      left = combine(left, name, random_query(has_phrases, choice == 1 ? 3 : depth + 1));
    }
    return left;
  }

 private:
  using Words = std::vector<int>;
  using Counter = std::function<double(const Words&)>;
  static constexpr int kStop = 2;

  static std::string spell(int word) { return "w" + std::to_string(word); }
  static double length_of(const Words& words) {
    return static_cast<double>(words.size()) - occurrences(kStop)(words);
  }
  static Counter occurrences(int word) {
    return [=](const Words& words) { return std::count(words.begin(), words.end(), word); };
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }
  /// Roughly by Zipf's law.
  int word() { return static_cast<int>(std::pow(2000, below(1000) / 1000.0)); }
  int term() {
    const int drawn = word();
    return drawn == kStop ? 5000 : drawn;
  }

  [[nodiscard]] double idf(const Counter& count) const {
    double with = 0;
    for (const auto& [name, words] : texts_) with += count(words) > 0 ? 1 : 0;
    return std::log(1 + (static_cast<double>(texts_.size()) - with + 0.5) / (with + 0.5));
  }

  [[nodiscard]] Scores bm25(const Counter& count, double weight) const {
    const double mean_length = terms_ / static_cast<double>(texts_.size());
    Scores scores;
    for (const auto& [name, words] : texts_) {
      const double tf = count(words);
      scores.emplace_back();
      if (tf == 0) continue;
      scores.back() =
          weight * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * length_of(words) / mean_length));
    }
    return scores;
  }

  [[nodiscard]] Answer everything() const { return {"", Scores(texts_.size(), 0.0)}; }
  [[nodiscard]] Answer single(int word) const {
    return {spell(word), bm25(occurrences(word), idf(occurrences(word)))};
  }

  Answer prefix() {
    const std::string start = spell(word()).substr(0, 1 + below(3));
    std::vector<char> matches(2000);
    for (int i = 0; i < 2000; ++i) matches[i] = i != kStop && spell(i).starts_with(start) ? 1 : 0;
    const Counter count = [&](const Words& words) {
      return std::count_if(words.begin(), words.end(), [&](int each) { return matches[each]; });
    };
    return {start + "*", bm25(count, idf(count))};
  }

  /// A stop word in it stands for any word.
  Answer phrase() {
    Words wanted = {1 + 2 * below(2), term()};
    if (below(2) == 0) wanted.insert(wanted.begin() + 1, 1 + below(2));
    std::string text;
    double weight = 0;
    for (const int each : wanted) {
      text += spell(each) + " ";
      if (each != kStop) weight += idf(occurrences(each));
    }
    const Counter count = [&](const Words& words) {
      int found = 0;
      for (std::size_t at = 0; at + wanted.size() <= words.size(); ++at) {
        found += std::equal(wanted.begin(), wanted.end(), &words[at],
                            [](int want, int have) { return want == kStop || want == have; });
      }
      return found;
    };
    return {'"' + text + '"', bm25(count, weight)};
  }

  static Answer combine(Answer left, const std::string& name, const Answer& right) {
    for (std::size_t i = 0; i < left.scores.size(); ++i) {
      std::optional<double>& one = left.scores[i];
      const std::optional<double>& other = right.scores[i];
      const bool matches = name == "NOT"   ? one && !other
                           : name == "AND" ? one && other
                           : name == "+"   ? other.has_value()
                                           : one || other;
      one = matches ? std::optional(one.value_or(0) + other.value_or(0)) : std::nullopt;
    }
    left.query = "(" + left.query + " " + name + (name == "+" ? "" : " ") + right.query + ")";
    return left;
  }

  std::mt19937 random_{7};
  std::map<std::string, Words> texts_;
  double terms_ = 0;
};

}  // namespace mrmpi::test
