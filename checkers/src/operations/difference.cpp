// The value is s · Δ for a slope s that f has between t and t + Δ. The least of s · Δ is concave in
// Δ, so it lies above its chord.
#include "difference.hpp"

#include "core/arcs.hpp"
#include "core/outline_rule.hpp"

namespace hullproof_check {
namespace {

/// Slopes count in units of 2^−slope_places.
constexpr int slope_places = 29;

/// Of the function between t and t + Δ. `ball` turns a bound into one.
template <class Pair, class ToBall>
Ends slopes_between(const Difference& node, const Pair& t, const Pair& moved, const ToBall& ball) {
  using Number = decltype(t.lower);
  const Number lower = t.lower + std::min<Number>(moved.lower, 0);
  const Number upper = t.upper + std::max<Number>(moved.upper, 0);
  constexpr std::int64_t one = 1 << slope_places;
  if (!node.function) return {lower >= 0 && upper > 0 ? one : 0, upper > 0 ? one : 0};
  spend(0x1p11);
  const auto [least, most] = slope_range(*node.function, ball(lower), ball(upper));
  const auto below = [](const auto& slope) {
    const auto whole = slope.in_units(-slope_places);
    if constexpr (std::same_as<decltype(slope), const LongBall&>) {
      return to_machine(whole.middle() - whole.radius());
    } else {
      return whole.middle() - whole.radius();
    }
  };
  const Ends found = fitted(below(least), -below(-most));
  require(-2 * one < found.lower && found.upper < 2 * one, "a slope is not known");
  return found;
}

Ends slopes_at(const Difference& node, const ExactBounds& bounds, std::size_t i) {
  const std::vector<Interval>& read = bounds.of(node.source).ends;
  return slopes_between(node, read[2 * i], read[2 * i + 1],
                        [](const Rational& t) { return ball_of(t); });
}

Ends slopes_at(const Difference& node, const GridBounds& bounds, std::size_t i) {
  const std::vector<Ends>& read = bounds.of(node.source).ends;
  return slopes_between(node, read[2 * i], read[2 * i + 1],
                        [&](std::int64_t t) { return ball_of(t, bounds.grid()); });
}

Ends mirrored(Ends s) { return {-s.upper, -s.lower}; }

/// The least of (s − slope) · Δ.
template <class Number, class Pair>
Number least_rest(Ends s, std::int64_t slope, const Pair& moved) {
  const Number low = s.lower - slope;
  const Number high = s.upper - slope;
  return std::min<Number>(
      {low * moved.lower, low * moved.upper, high * moved.lower, high * moved.upper});
}

std::int64_t chord_of(Ends s, const Ends& moved) {
  if (moved.lower >= 0) return s.lower;
  if (moved.upper <= 0) return s.upper;
  const Int128 rise = Int128{s.upper - s.lower} * -moved.lower;
  return s.lower + static_cast<std::int64_t>(rise / (moved.upper - moved.lower));
}

std::int64_t chord_of(Ends s, const Interval& moved) {
  if (moved.lower >= 0) return s.lower;
  if (moved.upper <= 0) return s.upper;
  const Rational share = times(s.upper - s.lower, moved.lower / (moved.lower - moved.upper));
  return s.lower + Integer(share).get_si();
}

/// By value: a line below it, and one below its negative. Intercepts count in steps.
struct GridChords {
  std::vector<std::array<GridOutline::Line, 2>> lines;
};

}  // namespace

Difference Difference::read(const Graph& graph, const Json& value, std::size_t /*version*/) {
  const Object fields(value, {key, "function"});
  const std::size_t read = fields.count(key, 0, graph.size() - 1);
  require(graph[read].width % 2 == 0, "the source's width is odd");
  Difference node{{graph[read].width / 2, read}, std::nullopt};
  if (fields.text("function") == "relu") return node;
  node.function = Curve::function_named(fields.text("function"));
  require(Curve::has_steepest_slope(*node.function), "the curve has no steepest slope");
  return node;
}

ExactValues Difference::first_bounds(const ExactBounds& bounds) const {
  ExactValues values;
  for (std::size_t i = 0; i < width; ++i) {
    const Interval& moved = bounds.of(source).ends[2 * i + 1];
    const Ends s = slopes_at(*this, bounds, i);
    spend(dot_steps(64, bits_of(moved.lower) + bits_of(moved.upper), 64));
    values.ends.push_back({least_rest<Rational>(s, 0, moved) >> slope_places,
                           -least_rest<Rational>(mirrored(s), 0, moved) >> slope_places});
  }
  return values;
}

void Difference::pull_back(ExactPass& pass, std::size_t v) const {
  const std::vector<Interval>& read = pass.bounds.of(source).ends;
  std::vector<Rational>& passed = pass.coefficients[source];
  for (std::size_t i = 0; i < width; ++i) {
    const Rational& c = pass.coefficients[v][i];
    if (c != 0) {
      const Ends own = slopes_at(*this, pass.bounds, i);
      const Ends s = c < 0 ? mirrored(own) : own;
      const std::int64_t slope = chord_of(s, read[2 * i + 1]);
      pass.total += times(abs(c), least_rest<Rational>(s, slope, read[2 * i + 1])) >> slope_places;
      passed[2 * i + 1] += times(abs(c), slope) >> slope_places;
    }
    if (!pass.has_change(v, 2 * i, 2 * i + 2)) continue;
    for (const std::size_t k : {2 * i, 2 * i + 1}) pass_change(pass, v, k, passed[k], read[k]);
  }
}

GridValues Difference::first_bounds(const GridBounds& bounds) const {
  spend(32.0 * width);
  GridValues values;
  for (std::size_t i = 0; i < width; ++i) {
    const Ends moved = bounds.of(source).ends[2 * i + 1];
    const Ends s = slopes_at(*this, bounds, i);
    values.ends.push_back(fitted(least_rest<Int128>(s, 0, moved) >> slope_places,
                                 -(least_rest<Int128>(mirrored(s), 0, moved) >> slope_places)));
  }
  return values;
}

template <std::size_t L>
void Difference::pull_back(GridPass<L>& pass, std::size_t v) const {
  const GridBounds& bounds = pass.bounds();
  const std::vector<Ends>& read = bounds.of(source).ends;
  const auto& chords = bounds.memo<GridChords>(v, [&](const GridChords* /*earlier*/) {
    spend(128.0 * width);
    GridChords found;
    for (std::size_t i = 0; i < width; ++i) {
      const auto line = [&](Ends s) -> GridOutline::Line {
        const std::int64_t slope = chord_of(s, read[2 * i + 1]);
        const Int128 rest = least_rest<Int128>(s, slope, read[2 * i + 1]) >> slope_places;
        return {slope, fitted(rest, rest).lower};
      };
      const Ends s = slopes_at(*this, bounds, i);
      found.lines.push_back({line(s), line(mirrored(s))});
    }
    return found;
  });
  const Share<L>& c = pass.coefficients(v);
  Share<L>& d = pass.add_share(source);
  for (std::size_t l = 0; l < L; ++l) d.exponents[l] = c.exponents[l] - slope_places;
  std::array<Int128, L> sums = {};
  pass.work += 32.0 * c.size();
  for (std::size_t k = 0; k < c.size(); ++k) {
    const auto& [below, above] = chords.lines[c.unit(k)];
    if (c.values[k].is_zero() ||
        (below.slope | below.intercept | above.slope | above.intercept) == 0)
      continue;
    Lanes<L>& passed = d[2 * c.unit(k) + 1];
    for (std::size_t l = 0; l < L; ++l) {
      const GridOutline::Line& line = c.values[k][l] < 0 ? above : below;
      passed[l] = std::abs(c.values[k][l]) * line.slope;
      sums[l] += Int128{std::abs(c.values[k][l])} * line.intercept;
    }
  }
  pass.add(sums, c);
  pass_changes(pass, v, source, [&](std::uint32_t j) { return std::pair(j, read[j]); });
}
template void Difference::pull_back(GridPass<1>&, std::size_t) const;
template void Difference::pull_back(GridPass<wide>&, std::size_t) const;

}  // namespace hullproof_check
