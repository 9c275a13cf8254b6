#include "search/measures.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mrmpi::search {

namespace {

/// Of the first Measures::kNdcgDepth grades.
double discounted_gain(const std::vector<int>& grades) {
  double gain = 0;
  for (std::size_t i = 0; i < std::min(grades.size(), Measures::kNdcgDepth); ++i)
    gain += std::max(grades[i], 0) / std::log2(static_cast<double>(i) + 2);
  return gain;
}

}  // namespace

void Measures::add(std::vector<RunLine> run, const Grades& grades) {
  if (run.empty()) return;
  ++queries;
  std::vector<int> ideal;
  for (const auto& [name, grade] : grades) {
    if (grade > 0) ideal.push_back(grade);
  }
  if (ideal.empty()) return;
  std::ranges::sort(ideal, std::greater());
  std::ranges::sort(run, std::greater(), [](const RunLine& line) {
    return std::tuple(static_cast<float>(line.score), std::string_view(line.name));
  });

  std::vector<int> ranked;
  double found = 0;
  double precisions = 0;
  for (const RunLine& line : run) {
    ranked.push_back(line.grade);
    if (line.grade <= 0) continue;
    const auto rank = static_cast<double>(ranked.size());
    if (++found == 1) reciprocal_rank += 1 / rank;
    precisions += found / rank;
  }
  average_precision += precisions / static_cast<double>(ideal.size());
  recall += found / static_cast<double>(ideal.size());
  ndcg += discounted_gain(ranked) / discounted_gain(ideal);
}

}  // namespace mrmpi::search
