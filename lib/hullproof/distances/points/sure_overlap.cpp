// An overlap is a positive solution λ of linear equations Aλ = b, one for each value of the node
// and two for the sums of the weights. A small change of A leaves a positive solution if A is far
// from singular, and if no equation that changes follows from the others.
//
// Many do follow: units that are on at the same rows are all affine in what they read there. So
// wherever λ also balances those earlier values, their equations take the place of the units'.
#include "hullproof/distances/points/sure_overlap.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "hullproof/distances/audit/spectrum.hpp"

namespace hullproof {
namespace {

/// Some of the overlap's rows. A value counts as 0 at the others.
using Mask = std::vector<bool>;
using Units = std::vector<std::size_t>;

class Equations {
 public:
  Equations(const Graph& graph, std::size_t node, const Coordinates& points, const Overlap& overlap,
            const Rational& drift)
      : graph_(graph), drift_(drift) {
    Rows rows;
    for (const Combination* side : {&overlap.first, &overlap.second}) {
      rows.insert(rows.end(), side->rows.begin(), side->rows.end());
      for (const Integer& weight : side->weights.numerators)
        weights_.push_back(
            fraction(side == &overlap.first ? weight : -weight, side->weights.denominator));
    }
    values_ = evaluate_nodes(graph, points.select(rows), node);
    for (const int sign : {1, -1}) {
      Mask side(rows.size());
      for (std::size_t k = 0; k < side.size(); ++k) side[k] = sgn(weights_[k]) == sign;
      fixed_.push_back(ones(side));
    }
    require(node, all_units(node), Mask(rows.size(), true));
  }

  bool keep_a_solution(const Budget& budget) const {
    const std::size_t unknowns = weights_.size();
    if (rank(ScaledMatrix(fixed_, unknowns).numerators) + moving_.size() != unknowns) return false;
    std::vector<Unit> all = fixed_;
    all.insert(all.end(), moving_.begin(), moving_.end());
    const Gram gram{ScaledMatrix(all, unknowns)};
    Spectrum spectrum = bound_spectrum(gram, budget);
    if (spectrum.lower == 0) bound_away_from_zero(gram, spectrum, budget);
    // With σ the least singular value, λ moves by at most 4 · drift · unknowns / σ.
    Rational least = 1;
    for (const Rational& weight : weights_) least = std::min<Rational>(least, abs(weight));
    const Rational change = 4 * drift_ * unknowns;
    return change * change < spectrum.lower * least * least;
  }

 private:
  Units all_units(std::size_t v) const {
    const Rows units = run_of_rows(graph_[v].width);
    return {units.begin(), units.end()};
  }

  static Unit ones(const Mask& mask) {
    Vector entries(mask.size());
    for (std::size_t k = 0; k < mask.size(); ++k) entries[k] = mask[k] ? 1 : 0;
    return dense_unit(entries);
  }

  Rational value(std::size_t v, std::size_t k, std::size_t unit) const {
    return fraction(values_[v].numerator(k, unit), values_[v].denominator());
  }

  Unit equation(std::size_t v, std::size_t unit, const Mask& mask) const {
    Vector entries(mask.size());
    for (std::size_t k = 0; k < mask.size(); ++k) entries[k] = mask[k] ? value(v, k, unit) : 0;
    return dense_unit(entries);
  }

  bool is_solved(const Unit& equation) const {
    return dot(dense_weights(equation, weights_.size()), weights_) == 0;
  }

  bool balances_what_it_reads(const Node& node, const Mask& mask) const {
    return is_solved(ones(mask)) &&
           std::ranges::all_of(node.operands(), [&](const Operand& operand) {
             return std::ranges::all_of(all_units(operand.node), [&](std::size_t unit) {
               return is_solved(equation(operand.node, unit, mask));
             });
           });
  }

  /// Adds equations from which those of these units follow.
  void require(std::size_t v, Units units, const Mask& mask) {
    std::erase_if(units, [&](std::size_t unit) {
      return !required_[{v, mask}].insert(unit).second;
    });
    if (units.empty() || std::ranges::count(mask, true) == 0) return;
    const Node& node = graph_[v];
    if (const auto* own = node.as<Maximum>()) return require_winners(v, *own, units, mask);
    if (node.as<Affine>() == nullptr || !balances_what_it_reads(node, mask)) {
      for (const std::size_t unit : units)
        (v == 0 ? fixed_ : moving_).push_back(equation(v, unit, mask));
      return;
    }
    fixed_.push_back(ones(mask));
    for (const Operand& operand : node.operands())
      require(operand.node, all_units(operand.node), mask);
  }

  /// A value follows from one member if that surely gives it wherever it is not surely 0.
  void require_winners(std::size_t v, const Maximum& own, const Units& units, const Mask& mask) {
    std::vector<Vector> read(mask.size());
    for (std::size_t k = 0; k < mask.size(); ++k) read[k] = values_[own.source].point(k);
    std::map<Mask, Units> groups;
    for (const std::size_t unit : units) {
      Mask on(mask.size());
      std::set<std::size_t> members;
      bool is_sure = true;
      for (std::size_t k = 0; k < mask.size() && is_sure; ++k) {
        if (!mask[k]) continue;
        const std::optional<Maximum::Winner> winner = own.sure_winner(unit, read[k], drift_);
        is_sure = winner.has_value();
        on[k] = winner && winner->member;
        if (winner && winner->member) members.insert(own.windows[*winner->member]);
      }
      if (!is_sure || members.size() > 1) {
        moving_.push_back(equation(v, unit, mask));
      } else if (!members.empty()) {
        groups[on].push_back(*members.begin());
      }
    }
    for (const auto& [on, group] : groups) require(own.source, group, on);
  }

  const Graph& graph_;
  const Rational& drift_;
  /// λ, with a minus on the second side.
  Vector weights_;
  std::vector<Coordinates> values_;
  /// The equations that the true weights leave as they are, and the others.
  std::vector<Unit> fixed_;
  std::vector<Unit> moving_;
  std::map<std::pair<std::size_t, Mask>, std::set<std::size_t>> required_;
};

}  // namespace

bool surely_overlap(const Graph& graph, std::size_t node, const Coordinates& points,
                    const Overlap& overlap, const Rational& drift, const Budget& budget) {
  const Rows& first = overlap.first.rows;
  const Rows& second = overlap.second.rows;
  if (first.size() + second.size() == 2 && points.point(first[0]) == points.point(second[0]))
    return true;
  return Equations(graph, node, points, overlap, drift).keep_a_solution(budget);
}

}  // namespace hullproof
