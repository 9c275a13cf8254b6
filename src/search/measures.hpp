#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "search/judgments.hpp"

namespace mrmpi::search {

/// A document that a query found, as a TREC run has it.
struct RunLine {
  std::string name;
  /// As it was printed.
  double score = 0;
  /// Its judgment, or 0.
  int grade = 0;
};

/// Sums over queries, by trec_eval's definitions.
struct Measures {
  static constexpr std::size_t kNdcgDepth = 10;

  /// As trec_eval does, it passes over a query that found nothing, and ranks by score alone, with
  /// ties in falling order of names.
  void add(std::vector<RunLine> run, const Grades& grades);

  std::uint64_t queries = 0;
  double average_precision = 0;
  double ndcg = 0;
  double reciprocal_rank = 0;
  double recall = 0;
};

}  // namespace mrmpi::search
