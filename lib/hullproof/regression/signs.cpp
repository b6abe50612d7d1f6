// A coefficient that diverges has some sign in the first direction. Either another direction
// *turns* it, or by Farkas's lemma it is a positive sum of rows on the subspace. One direction can
// turn hundreds of coefficients, and most sums have very few rows. So those two are tried first,
// and only what they leave gets a whole search of its own.
#include "hullproof/regression/signs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/regression/cone_search.hpp"

namespace hullproof {
namespace {

class SignSearch {
 public:
  SignSearch(RowSample& sample, Divergence& found, const Budget& budget)
      : sample_(sample),
        space_(sample.space()),
        found_(found),
        budget_(budget),
        first_(found.directions.front()),
        centre_(sample.floats().point_of(space_.weights_of(first_))),
        margins_(sample.floats().products(centre_)) {
    note_turned(first_);
  }

  void run() {
    constexpr std::size_t short_sum = 4;
    // Where the first direction has taken more digits than doubles have, so will the others.
    if (margins_.minCoeff() > 1e-13 * centre_.norm()) {
      turn_together();
      const std::size_t before = open().size();
      for_open([&](std::uint32_t j) { try_in_floats(j, short_sum); });
      // Coefficients that cannot turn have held the others back.
      if (open().size() < before) turn_together();
      for_open([&](std::uint32_t j) { try_in_floats(j, 20 * space_.dimension() + 100); });
    }
    for_open([&](std::uint32_t j) { settle_exactly(j); });
  }

 private:
  bool is_open(std::size_t j) const { return found_.estimates[j] == Estimate::undecided_infinity; }

  Rows open() const {
    Rows all = run_of_rows(first_.size());
    std::erase_if(all, [&](std::uint32_t j) { return !is_open(j); });
    return all;
  }

  void report_progress() const {
    budget_.progress(fmt::format("signs: {} of {} are open", open().size(), first_.size()));
  }

  void for_open(const std::function<void(std::uint32_t)>& settle) {
    for (const std::uint32_t j : open()) {
      report_progress();
      if (is_open(j)) settle(j);
    }
  }

  /// A coefficient as a form on the basis, times this and its sign in the first direction.
  SparseVector form_of(std::uint32_t j, int sign = 1) const {
    SparseVector form = space_.coefficient(j);
    for (SparseEntry& entry : form) entry.value *= sign * sgn(first_[j]);
    return form;
  }

  /// The directions fill an open part of the subspace, so a 0 in one of them has both signs near
  /// it.
  bool turns(const IntegerVector& direction, std::size_t j) const {
    return sgn(direction[j]) * sgn(first_[j]) <= 0;
  }

  void note_turned(const IntegerVector& direction) {
    for (const std::uint32_t j : open()) {
      if (turns(direction, j)) found_.estimates[j] = Estimate::either_infinity;
    }
  }

  void record_sum(std::uint32_t j, WeightedComparisons sum) {
    found_.signs.push_back({j, std::move(sum)});
    found_.estimates[j] = first_[j] > 0 ? Estimate::plus_infinity : Estimate::minus_infinity;
  }

  /// Keeps a direction that is positive on the sample, or else takes up rows that contradict it.
  bool record_direction(IntegerVector direction) {
    if (const Rows wrong = sample_.contradicting(direction); !wrong.empty()) {
      sample_.take_up(wrong);
      margins_ = sample_.floats().products(centre_);
      return false;
    }
    note_turned(direction);
    found_.directions.push_back(std::move(direction));
    return true;
  }

  enum class Trial { recorded, contradicted, useless };

  /// A point that is not positive on the sample first moves towards the centre.
  Trial try_point(Eigen::VectorXd point) {
    const FloatRows& rows = sample_.floats();
    const double lack = -(rows.products(point).array() / margins_.array()).minCoeff();
    if (lack > 0) point += 1.25 * lack * centre_;
    if (!point.allFinite()) return Trial::useless;
    IntegerVector direction = space_.combined(rows.rounded(point));
    if (std::ranges::none_of(open(), [&](std::uint32_t j) { return turns(direction, j); }) ||
        !sample_.is_positive_on(direction)) {
      return Trial::useless;
    }
    return record_direction(std::move(direction)) ? Trial::recorded : Trial::contradicted;
  }

  void turn_together() {
    for (Trial trial = Trial::recorded; trial == Trial::recorded && !open().empty();) {
      std::vector<SparseVector> forms;
      for (const std::uint32_t j : open()) forms.push_back(form_of(j));
      report_progress();
      Eigen::VectorXd point;
      for (trial = Trial::contradicted; trial == Trial::contradicted;) {
        point = turn_many(sample_.floats(), forms, point, budget_);
        const std::size_t before = sample_.rows().size();
        trial = try_point(point);
        // A few rows mostly lack little, and further steps would only meet others like them.
        if (trial == Trial::contradicted && sample_.rows().size() < before + 8 &&
            try_point(point) == Trial::recorded) {
          trial = Trial::recorded;
        }
      }
    }
  }

  void try_in_floats(std::uint32_t j, std::size_t most_steps) {
    const FloatRows& rows = sample_.floats();
    const SparseVector form = form_of(j);
    TurnProposal proposal;
    do {
      proposal = turn_one(rows, centre_, margins_, rows.alike({form}).row(0), most_steps, budget_);
    } while (proposal.point.size() > 0 && try_point(proposal.point) == Trial::contradicted);
    if (proposal.support.empty()) return;
    const Rows support = sample_.rows_at(proposal.support);
    std::optional<ScaledVector> weights = weights_for(space_.projected(support), form, budget_);
    if (!weights || std::ranges::min(weights->numerators) < 0) return;
    WeightedComparisons sum;
    for (auto& [k, weight] : sparse_vector(std::move(weights->numerators))) {
      sum.comparisons.push_back(support[k]);
      sum.weights.numerators.push_back(std::move(weight));
    }
    make_primitive(sum.weights.numerators);
    record_sum(j, std::move(sum));
  }

  void settle_exactly(std::uint32_t j) {
    while (is_open(j)) {
      budget_.poll();
      auto answer = sample_.normal_or_balance(form_of(j, -1), budget_);
      // The sample alone does not cancel, so the form has a weight in the sum.
      if (auto* sum = std::get_if<WeightedComparisons>(&answer))
        return record_sum(j, std::move(*sum));
      record_direction(std::move(std::get<IntegerVector>(answer)));
    }
  }

  RowSample& sample_;
  const Subspace& space_;
  Divergence& found_;
  const Budget& budget_;
  IntegerVector first_;
  /// The first direction in floats, and its products with the sample.
  Eigen::VectorXd centre_;
  Eigen::VectorXd margins_;
};

}  // namespace

void find_estimates(RowSample& sample, Divergence& found, const Budget& budget) {
  for (std::size_t j = 0; j < sample.space().width(); ++j) {
    const bool is_free = !sample.space().coefficient(j).empty();
    found.estimates.push_back(is_free ? Estimate::undecided_infinity : Estimate::finite);
  }
  if (found.directions.empty()) return;
  try {
    SignSearch(sample, found, budget).run();
  } catch (const OutOfTime&) {
    // What is settled stays.
  }
}

}  // namespace hullproof
