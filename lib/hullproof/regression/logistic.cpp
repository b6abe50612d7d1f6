// Albert and Anderson (1984): estimates diverge along the directions on which no row of the design
// is negative. Either one direction is positive on all rows, or some rows cancel under positive
// weights. Those are 0 on every such direction, so the search goes on in the subspace where they
// vanish. It works on a sample of the rows, which grows by those that contradict its answer.
//
// Floats propose all the rows of a sample that cancel at once, and one exact balance at the end
// confirms all that they have proposed. If it fails, the search starts again with an exact answer
// to each question, which finds only a few such rows at a time.
#include "hullproof/regression/logistic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/regression/balance.hpp"
#include "hullproof/regression/row_sample.hpp"
#include "hullproof/regression/signs.hpp"
#include "hullproof/regression/ties.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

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
  DivergenceSearch(const Design& design, bool in_floats, const Budget& budget)
      : design_(design),
        in_floats_(in_floats),
        budget_(budget),
        free_(design),
        sample_(design, free_) {}

  /// False if the floats have misled it.
  bool run(Divergence& found) {
    IntegerVector direction(design_.width());
    for (Rows wrong = sample_.open(); !wrong.empty(); wrong = sample_.contradicting(direction)) {
      budget_.progress(fmt::format("{} of {} coefficients may still diverge", free_.dimension(),
                                   design_.width()));
      sample_.take_up(wrong);
      direction = direction_on_sample();
    }
    if (!is_balanced_) {
      auto all = balance_of(design_, tied_, design_.width() - free_.dimension(), budget_);
      if (!all) return false;
      balance_ = std::move(*all);
    }
    found.balance = std::move(balance_);
    found.separated = sample_.open();
    if (!found.separated.empty()) found.directions.push_back(std::move(direction));
    found.free = free_.basis();
    found.spanning = sample_.take_up_spanning(budget_);
    find_estimates(sample_, found, budget_);
    return true;
  }

 private:
  /// Shrinks the subspace until what is left of the sample is positive on one of its vectors.
  IntegerVector direction_on_sample() {
    while (!sample_.rows().empty()) {
      const TieProposal proposal =
          in_floats_ ? propose_ties(sample_.floats(), last_point_, budget_) : TieProposal{};
      last_point_ = proposal.point;
      if (!proposal.tied.empty()) {
        is_balanced_ = false;
        tie(sample_.rows_at(proposal.tied));
        continue;
      }
      if (proposal.point.size() > 0) {
        IntegerVector direction = free_.combined(sample_.floats().rounded(proposal.point));
        if (sample_.is_positive_on(direction)) return direction;
      }
      auto answer = sample_.normal_or_balance({}, budget_);
      if (auto* normal = std::get_if<IntegerVector>(&answer)) return std::move(*normal);
      const auto& cancelling = std::get<WeightedComparisons>(answer);
      if (is_balanced_) add_to_balance(design_, cancelling, balance_, budget_);
      tie(cancelling.comparisons);
    }
    return IntegerVector(design_.width());
  }

  void tie(const Rows& comparisons) {
    tied_.insert(tied_.end(), comparisons.begin(), comparisons.end());
    free_.restrict_to(comparisons, budget_);
    sample_.follow_subspace();
    last_point_.resize(0);
  }

  const Design& design_;
  bool in_floats_;
  const Budget& budget_;
  Subspace free_;
  RowSample sample_;
  /// Where the floats go on from, while the subspace stays the same.
  Eigen::VectorXd last_point_;
  /// The rows that have shrunk the subspace, and whether `balance_` has them all.
  Rows tied_;
  bool is_balanced_ = true;
  WeightedComparisons balance_;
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
  if (!DivergenceSearch(design, true, budget).run(found))
    DivergenceSearch(design, false, budget).run(found);
  return found;
}

}  // namespace hullproof
