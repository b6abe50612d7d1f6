// Which maximum likelihood estimates of a logistic regression exist? docs/logistic.md has the
// terms, and design.hpp the numbering of comparisons and coefficients.
#pragma once

#include "hullproof/model/points.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

enum class Estimate {
  finite,
  plus_infinity,
  minus_infinity,
  /// It is not finite, and the data does not determine its sign.
  either_infinity,
  /// It is not finite, and the budget ran out before its sign was found.
  undecided_infinity,
};

/// Weights on comparisons, none of them negative.
struct WeightedComparisons {
  Rows comparisons;
  ScaledVector weights;
};

/// A sum of rows that is ± one coefficient on all the free directions.
struct SignProof {
  std::uint32_t coefficient;
  WeightedComparisons sum;
};

/// The answer, and the evidence of a `logistic` claim (docs/certificate.md).
struct Divergence {
  /// The terms that do not depend on earlier ones: 0 is the intercept, and j + 1 is coordinate j.
  Rows terms;
  /// For each other term, a relation with an entry for the intercept and for each coordinate.
  std::vector<IntegerVector> aliases;
  std::uint32_t baseline = 0;

  /// The comparisons that are won outright in the limit, in increasing order.
  Rows separated;
  /// Each is positive on those and 0 on the others. There is none if nothing is separated.
  std::vector<IntegerVector> directions;
  /// Positive weights under which rows cancel that span all the others.
  WeightedComparisons balance;
  /// A basis of the vectors on which the others are 0.
  std::vector<IntegerVector> free;
  /// Comparisons that tell all those vectors apart.
  Rows spanning;
  std::vector<SignProof> signs;
  /// One a coefficient.
  std::vector<Estimate> estimates;
};

/// Exact algebra takes the cube of the number of coefficients, or more.
constexpr std::size_t max_coefficients = 1000;
/// Throws InputError past that limit.
void require_few_coefficients(std::size_t terms, std::size_t classes);

/// `terms` is in increasing order. Throws InputError past the limit above, and OutOfTime if it is
/// not yet known which estimates are finite.
Divergence find_divergence(const Points& points, const Rows& terms, std::uint32_t baseline,
                           const Budget& budget = {});

}  // namespace hullproof
