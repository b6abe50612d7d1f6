#include "hullproof/regions/safe_bounds.hpp"

#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

SafeBounds unbounded(const FloatProblem& problem) {
  const std::size_t values = problem.offset(problem.top());
  return {Vector(values), Vector(values), Vector(problem.has_errors() ? values : 0),
          std::vector<std::int8_t>(problem.place_offset(problem.top()))};
}

/// False if a float run may overflow.
bool bound_sum(const FloatProblem& problem, std::size_t v, const Affine& sum, SafeBounds& safe) {
  const Rational doubt = sum.doubt == 0 ? sum.doubt
                                        : sum.doubt * (1 + std::max(largest_magnitude(safe.lower),
                                                                    largest_magnitude(safe.upper)));
  for (std::size_t i = 0; i < sum.bias.size(); ++i) {
    Rational lower = sum.bias[i];
    Rational upper = lower;
    Rational size = abs(lower);
    Rational operands = 1;
    std::size_t k = sum.roundings.value_or(0);
    const bool errs = problem.precision && k > 0;
    for (const Operand& operand : sum.operands) {
      for (const auto& [j, weight] : operand.map.unit(i).terms) {
        const Rational& l = safe.lower[problem.offset(operand.node) + j];
        const Rational& u = safe.upper[problem.offset(operand.node) + j];
        lower += weight * (weight > 0 ? l : u);
        upper += weight * (weight > 0 ? u : l);
        const Rational reach = std::max<Rational>(-l, u);
        size += abs(weight) * reach;
        operands += abs(weight) + reach;
        ++k;
      }
    }
    Rational error = doubt;
    if (errs) {
      const int top = largest_exponent(*problem.precision);
      if (size >= power_of_two(top)) return false;
      error += size * k / (power_of_two(significant_bits(*problem.precision)) - k) +
               8 * k * operands * power_of_two(1 - top);
    }
    if (error != 0) safe.errors[problem.offset(v) + i] = error;
    safe.lower[problem.offset(v) + i] = lower - error;
    safe.upper[problem.offset(v) + i] = upper + error;
  }
  return true;
}

}  // namespace

void SafeBounds::fix(const FloatProblem& problem, Place member, std::int8_t side) {
  const Nonlinear& own = *problem[member.node].nonlinear;
  if (own.mixes_members()) {
    sides[problem.place_offset(member.node) + member.unit] = side;
    return;
  }
  const std::size_t k = problem.offset(own.source) + own.windows[member.unit];
  for (Rational* end : {&lower[k], &upper[k]}) {
    if (sgn(*end) == -side) *end = 0;
  }
}

SafeBounds widened(const FloatProblem& problem, const Bounds& bounds) {
  SafeBounds safe = unbounded(problem);
  const Box& box = problem.region.box;
  std::vector<double> rooms;
  for (std::size_t v = 0; v < problem.top(); ++v) {
    double room = bounds.room(v);
    if (const Nonlinear* own = problem[v].nonlinear) room = std::max(room, rooms[own->source]);
    rooms.push_back(room);
    for (std::size_t k = problem.offset(v); k < problem.offset(v + 1); ++k) {
      // An end of 0 comes from a split, or from a rectifier, and is exact.
      safe.lower[k] = v > 0 && bounds.lower[k] == 0 ? 0 : bounds.lower[k] - room;
      safe.upper[k] = v > 0 && bounds.upper[k] == 0 ? 0 : bounds.upper[k] + room;
      if (bounds.errors() != nullptr && bounds.errors()[k] > 0)
        safe.errors[k] = bounds.errors()[k] * (1 + 1e-5) + 16 * problem.grid_step;
      if (v > 0) continue;
      safe.lower[k] = std::clamp(safe.lower[k], box.least[k], box.most[k]);
      safe.upper[k] = std::clamp(safe.upper[k], box.least[k], box.most[k]);
    }
  }
  return safe;
}

std::optional<SafeBounds> exact_intervals(const FloatProblem& problem) {
  SafeBounds safe = unbounded(problem);
  for (std::size_t v = 0; v < problem.top(); ++v) {
    const auto of_box = [&](const Input&) {
      std::ranges::copy(problem.region.box.least, safe.lower.begin());
      std::ranges::copy(problem.region.box.most, safe.upper.begin());
      return true;
    };
    const auto of_sum = [&](const Affine& sum) { return bound_sum(problem, v, sum, safe); };
    const auto of_source = [&](const Nonlinear& own) {
      own.interval(ranges_read(problem, safe.ranges(), v), &safe.lower[problem.offset(v)],
                   &safe.upper[problem.offset(v)]);
      return true;
    };
    if (!problem.graph[v].match(of_box, of_sum, of_source)) return std::nullopt;
  }
  return safe;
}

}  // namespace hullproof
