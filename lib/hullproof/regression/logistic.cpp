// Albert and Anderson (1984): estimates diverge along the directions on which no row of the design
// is negative. Either one direction is positive on all rows, or some rows cancel under positive
// weights. Those are 0 on every such direction, so the search goes on in the subspace where they
// vanish. It works on a sample of the rows, which grows by those that contradict its answer.
#include "hullproof/regression/logistic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/hulls/separation.hpp"
#include "hullproof/regression/subspace.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Gordan's alternative for some vectors: a normal that is positive on all, or a mean that is 0.
std::variant<IntegerVector, Combination> normal_or_balance(IntegerVector cells, std::size_t length,
                                                           const Budget& budget) {
  const Rows rows = run_of_rows(cells.size() / length);
  cells.resize(cells.size() + length);
  const Coordinates vectors(length, narrowest_cells(std::move(cells)));
  Separation answer = separate(vectors, rows, {static_cast<std::uint32_t>(rows.size())}, budget);
  if (auto* plane = std::get_if<Hyperplane>(&answer)) return std::move(plane->weights);
  if (auto* overlap = std::get_if<Overlap>(&answer)) return std::move(overlap->first);
  throw OutOfTime();
}

/// Drops each term that is a combination of earlier ones, as R does.
void find_aliases(const Points& points, const Rows& terms, Divergence& found,
                  const Budget& budget) {
  const Design matrix(points, terms);
  Subspace relations(matrix);
  relations.restrict_to_all(run_of_rows(matrix.size()), budget);
  found.terms = terms;
  for (const IntegerVector& relation : relations.basis()) {
    IntegerVector& alias = found.aliases.emplace_back(points.dimensions() + 1);
    std::uint32_t last = 0;
    for (std::size_t t = 0; t < terms.size(); ++t) {
      alias[terms[t]] = relation[t];
      if (relation[t] != 0) last = terms[t];
    }
    std::erase(found.terms, last);
  }
}

class DivergenceSearch {
 public:
  DivergenceSearch(const Design& design, Divergence& found, const Budget& budget)
      : design_(design),
        found_(found),
        budget_(budget),
        free_(design),
        open_(run_of_rows(design.size())) {}

  void find_separated() {
    free_.drop_vanishing(open_);
    for (Rows wrong = open_; !wrong.empty();) {
      budget_.progress(fmt::format("{} of {} coefficients may still diverge", free_.dimension(),
                                   design_.width()));
      take_up(wrong);
      const std::size_t before = free_.dimension();
      direction_ = direction_on_sample();
      if (free_.dimension() < before) free_.drop_vanishing(open_);
      wrong = not_positive_on(direction_);
    }
    found_.separated = open_;
    if (!open_.empty()) found_.directions.push_back(direction_);
    found_.free = free_.basis();
    found_.spanning = Subspace(free_).restrict_to_all(open_, budget_);
  }

  void find_estimates() {
    for (std::size_t j = 0; j < design_.width(); ++j) {
      const bool is_free =
          std::ranges::any_of(free_.basis(), [&](const IntegerVector& v) { return v[j] != 0; });
      found_.estimates.push_back(is_free ? Estimate::undecided_infinity : Estimate::finite);
    }
    for (std::uint32_t j = 0; j < design_.width(); ++j) {
      if (found_.estimates[j] == Estimate::finite) continue;
      budget_.progress(fmt::format("signs: {} of {}", j, design_.width()));
      try {
        if (!takes_both_signs(j)) find_sign(j);
      } catch (const OutOfTime&) {
        // The directions at hand may still settle later coefficients.
      }
    }
    for (std::uint32_t j = 0; j < design_.width(); ++j) {
      if (found_.estimates[j] != Estimate::finite && takes_both_signs(j))
        found_.estimates[j] = Estimate::either_infinity;
    }
  }

 private:
  /// Random labels stop being separable at two rows a dimension. The sample at most doubles.
  void take_up(const Rows& wrong) {
    const Rows more = evenly_spaced(wrong, std::max(sample_.size(), 6 * free_.dimension() + 100));
    sample_.insert(sample_.end(), more.begin(), more.end());
  }

  Rows not_positive_on(const IntegerVector& direction) const {
    const Design::Form form(design_, direction);
    Rows wrong = open_;
    keep_rows(wrong, [&](std::uint32_t comparison) { return form.sign_at(comparison) <= 0; });
    return wrong;
  }

  /// Shrinks the subspace until what is left of the sample is positive on one of its vectors.
  IntegerVector direction_on_sample() {
    while (!sample_.empty()) {
      auto answer = normal_or_balance(free_.projected(sample_), free_.dimension(), budget_);
      if (const auto* normal = std::get_if<IntegerVector>(&answer)) return free_.combined(*normal);
      Combination& cancelling = std::get<Combination>(answer);
      for (std::uint32_t& row : cancelling.rows) row = sample_[row];
      add_to_balance(cancelling);
      free_.restrict_to(cancelling.rows);
      free_.drop_vanishing(sample_);
    }
    return IntegerVector(design_.width());
  }

  /// The new rows cancel only up to a combination of the earlier ones, which a large enough
  /// multiple of their own weights absorbs.
  void add_to_balance(const Combination& more) {
    Rows& rows = found_.balance.comparisons;
    IntegerVector& weights = found_.balance.weights.numerators;
    IntegerVector rest(design_.width());
    for (std::size_t k = 0; k < more.rows.size(); ++k) {
      const IntegerVector row = design_.row(more.rows[k]);
      for (std::size_t j = 0; j < row.size(); ++j) rest[j] += more.weights.numerators[k] * row[j];
    }
    Integer scale = 1;
    if (std::ranges::any_of(rest, [](const Integer& value) { return value != 0; })) {
      IntegerMatrix earlier(design_.width(), rows.size());
      for (std::size_t k = 0; k < rows.size(); ++k) {
        IntegerVector row = design_.row(rows[k]);
        for (std::size_t j = 0; j < row.size(); ++j) earlier(j, k) = std::move(row[j]);
      }
      const ScaledVector shares = solve(earlier, rest, budget_).value();
      Integer multiple = 1;
      for (std::size_t k = 0; k < rows.size(); ++k)
        multiple = std::max<Integer>(multiple, shares.numerators[k] / weights[k] + 1);
      for (std::size_t k = 0; k < rows.size(); ++k)
        weights[k] = multiple * weights[k] - shares.numerators[k];
      scale = shares.denominator;
    }
    rows.insert(rows.end(), more.rows.begin(), more.rows.end());
    for (const Integer& weight : more.weights.numerators) weights.emplace_back(scale * weight);
    make_primitive(weights);
  }

  /// The directions fill an open part of the subspace, so a 0 in one of them has both signs near
  /// it.
  bool takes_both_signs(std::size_t j) const {
    return std::ranges::any_of(found_.directions, [&](const IntegerVector& other) {
      return sgn(other[j]) * sgn(direction_[j]) <= 0;
    });
  }

  /// Finds a direction in which the coefficient has the other sign, or proves that there is none.
  void find_sign(std::uint32_t j) {
    const int sign = sgn(direction_[j]);
    while (true) {
      budget_.poll();
      IntegerVector cells = free_.projected(sample_);
      // In the units of the rows, so that it is neither lost among them nor dwarfs them.
      Integer scale = 1;
      for (const Integer& value : design_.row(sample_.front()))
        scale = std::max<Integer>(scale, abs(value));
      for (const IntegerVector& vector : free_.basis())
        cells.emplace_back(-sign * scale * vector[j]);
      const auto answer = normal_or_balance(std::move(cells), free_.dimension(), budget_);
      if (const auto* sum = std::get_if<Combination>(&answer)) return record_sign(j, *sum);
      IntegerVector other = free_.combined(std::get<IntegerVector>(answer));
      const Rows wrong = not_positive_on(other);
      if (wrong.empty()) return found_.directions.push_back(std::move(other));
      take_up(wrong);
    }
  }

  /// The sample alone does not cancel, so the row beyond it has a weight.
  void record_sign(std::uint32_t j, const Combination& sum) {
    WeightedComparisons proof;
    for (std::size_t k = 0; k < sum.rows.size(); ++k) {
      if (sum.rows[k] == sample_.size()) continue;
      proof.comparisons.push_back(sample_[sum.rows[k]]);
      proof.weights.numerators.push_back(sum.weights.numerators[k]);
    }
    make_primitive(proof.weights.numerators);
    found_.signs.push_back({j, std::move(proof)});
    found_.estimates[j] = direction_[j] > 0 ? Estimate::plus_infinity : Estimate::minus_infinity;
  }

  const Design& design_;
  Divergence& found_;
  const Budget& budget_;
  Subspace free_;
  /// The rows that do not vanish on `free_`, and those of them that the search looks at.
  Rows open_;
  Rows sample_;
  IntegerVector direction_;
};

}  // namespace

void require_few_coefficients(std::size_t terms, std::size_t classes) {
  if (terms * (classes - 1) <= max_coefficients) return;
  throw InputError(fmt::format(
      "{} terms and {} classes give {} coefficients, and the limit is {}; is the label column "
      "right, and is no column of ids read as categories?",
      terms, classes, terms * (classes - 1), max_coefficients));
}

Divergence find_divergence(const Points& points, const Rows& terms, std::uint32_t baseline,
                           const Budget& budget) {
  points.require_two_classes();
  const std::size_t others = points.classes() - 1;
  require_few_coefficients(terms.size(), points.classes());
  // Comparisons have indices of 32 bits, and each search holds a few lists of them.
  constexpr std::size_t most_comparisons = 500'000'000;
  if (points.size() * others > most_comparisons) {
    throw InputError(
        fmt::format("{} rows against {} other classes are past the limit of {} comparisons",
                    points.size(), others, most_comparisons));
  }
  Divergence found;
  found.baseline = baseline;
  if (!terms.empty()) find_aliases(points, terms, found, budget);
  if (found.terms.empty())
    throw InputError("every column is 0, so without an intercept there is nothing to estimate");
  const Design design(points, found.terms, baseline);
  DivergenceSearch search(design, found, budget);
  search.find_separated();
  search.find_estimates();
  return found;
}

}  // namespace hullproof
