#include "hullproof/regions/output_range.hpp"

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {
namespace {

/// A short decimal that is above the number by less than `room`.
Rational just_above(const Rational& number, const Rational& room) {
  const Rational step = decimal_power(decimal_exponent(room));
  return ceiling_of(number / step) * step;
}

}  // namespace

Case OutputRange::below(std::size_t end, const Rational& number, bool or_equal) {
  return {{{{end / 2, end % 2 == 0 ? 1 : -1}}, {}, -number, !or_equal}};
}

void OutputRange::take(const RegionPoint& point) try {
  if (point.input.empty()) return;
  const Box values = values_at(search_.graph(), point.input, search_.graph().last());
  for (std::size_t k = 0; k < ends.size(); ++k) {
    const Rational own = k % 2 == 0 ? values.most[k / 2] : -values.least[k / 2];
    const Rational shown = decimal_towards(Towards::above, own, 12);
    if (ends[k].reached && *ends[k].reached <= shown) continue;
    ends[k].reached = shown;
    ends[k].input = point;
  }
} catch (const OutsideDomain&) {  // NOLINT(bugprone-empty-catch): such an input reaches nothing.
}

void OutputRange::start(const Budget& budget) try {
  for (const RegionPoint& point : search_.extreme_inputs(region_, budget)) take(point);
  if (auto first = search_.bound_outputs(region_, budget, caution_)) {
    for (std::size_t k = 0; k < ends.size(); ++k) ends[k].bound = -first->cases[k][0].bias;
    proof = std::move(first->proof);
    bounds_are_open = true;
  }
} catch (const OutOfTime&) {  // NOLINT(bugprone-empty-catch): the ends keep what they have.
}

/// An output that hardly changes counts as spread over a share of its size.
Rational OutputRange::allowance(std::size_t end, const Rational& gap) const {
  const Rational& least = ends[end / 2 * 2].reached.value();
  const Rational& of_negative = ends[end / 2 * 2 + 1].reached.value();
  return gap * std::max<Rational>(-of_negative - least, (abs(least) + fraction(1, 100)) / 10'000);
}

bool OutputRange::is_within(const Rational& gap) const {
  for (std::size_t k = 0; k < ends.size(); ++k) {
    const auto& [bound, reached, input] = ends[k];
    if (!bound || !reached || *reached - *bound > allowance(k, gap)) return false;
  }
  return true;
}

bool OutputRange::narrow(const Rational& gap, const Budget& budget) {
  if (!ends[0].reached) return true;
  while (!is_within(gap)) {
    // Wider gaps come first. They cost little, and leave something if the time runs out.
    Rational step = gap;
    while (step < 1 && !is_within(6 * step)) step *= 6;
    std::vector<Rational> bounds;
    std::vector<Case> cases;
    for (std::size_t k = 0; k < ends.size(); ++k) {
      const Rational room = allowance(k, step);
      bounds.push_back(just_above(ends[k].reached.value() - room, room / 20));
      if (ends[k].bound) bounds[k] = std::max(bounds[k], *ends[k].bound);
      cases.push_back(below(k, bounds[k], false));
    }
    RegionOutcome outcome = search_.decide(region_, cases, budget, caution_, {},
                                           bounds == asked_ ? unfinished_ : nullptr);
    if (auto* found = std::get_if<Witness>(&outcome)) {
      take({std::move(found->input), std::move(found->hull_weights)});
    } else if (auto* stopped = std::get_if<Unsettled>(&outcome)) {
      std::tie(asked_, unfinished_) = std::tie(bounds, stopped->unfinished);
      return stopped->within_rounding || stopped->out_of_memory;
    } else {
      for (std::size_t k = 0; k < ends.size(); ++k) ends[k].bound = bounds[k];
      proof = std::move(std::get<RegionProof>(outcome));
      bounds_are_open = false;
    }
  }
  return true;
}

}  // namespace hullproof
