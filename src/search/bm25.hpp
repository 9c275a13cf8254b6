#pragma once

#include <cmath>
#include <cstdint>

#include "compact/layout.hpp"
#include "compact/vector_code.hpp"

namespace mrmpi::search {

/// Each word's score is a multiple of 2^-36. So sums are exact and don't depend on their order, and
/// pruning changes no score and breaks no tie.
using Score = double;

struct Bm25Parameters {
  double k1 = 1.2;
  double b = 0.75;
};

/// Scores one word or phrase.
class Bm25 {
 public:
  /// `weight` is the word's idf().
  Bm25(Bm25Parameters parameters, double mean_length, double weight)
      : most_(weight * (parameters.k1 + 1)),
        least_(parameters.k1 * (1 - parameters.b)),
        per_term_(mean_length == 0 ? 0 : parameters.k1 * parameters.b / mean_length) {}

  /// The inverse document frequency, by Lucene's formula.
  static double idf(std::uint64_t documents, std::uint64_t documents_with_word) {
    const auto with = static_cast<double>(documents_with_word);
    return std::log1p((static_cast<double>(documents) - with + 0.5) / (with + 0.5));
  }

  [[nodiscard]] Score score(std::uint32_t count, double length) const {
    constexpr double kRounder = 0x1p16;
    return most_ * count / (count + least_ + per_term_ * length) + kRounder - kRounder;
  }

  /// An upper bound of the scores of the postings that `peak` describes.
  [[nodiscard]] Score bound(compact::Peak peak) const {
    const double sparsity =
        static_cast<double>(compact::least_of(peak.sparsity)) / compact::Peak::kParts;
    const double by_count = peak.count == compact::Peak::kAnyCount ? 0 : least_ / peak.count;
    return most_ / (1 + by_count + per_term_ * sparsity) + kSlack;
  }

  /// Returns a sieve that passes every posting that scores `floor` or more, and few others.
  [[nodiscard]] compact::Sieve sieve(Score floor) const {
    constexpr double kFloatSlack = 1 + 1e-5;
    const double wanted = std::max(floor - kSlack, 0.0);
    return {static_cast<float>((most_ - wanted) * kFloatSlack), static_cast<float>(wanted * least_),
            static_cast<float>(wanted * per_term_)};
  }

 private:
  /// More than rounding can add.
  static constexpr double kSlack = 1e-9;

  double most_;
  double least_;
  double per_term_;
};

}  // namespace mrmpi::search
