// xy − Yx − Xy is linear in each of x and y, so on a box it is extreme at a corner.
#include "product.hpp"

#include "core/enclosed_rule.hpp"
#include "core/slope.hpp"

namespace hullproof_check {
namespace {

/// The planes of a node's pairs, on the grid.
class GridPlanes {
 public:
  /// For |c|: the slopes on the two members in the node's unit, and the intercept in steps.
  struct Plane {
    std::int32_t on_x;
    std::int32_t on_y;
    std::int64_t intercept;
  };

  GridPlanes(const Product& node, const GridBounds& bounds)
      : members_(node.members), ends_(bounds.of(node.source).ends), bits_(bounds.grid().bits) {
    require_room(node.members.size() / 2.0, 1);
    spend(128.0 * node.members.size() + ends_.size());
    Int128 reach = 0;
    for (const auto& [lower, upper] : ends_) reach = std::max<Int128>({reach, -lower, upper});
    shift_ = static_cast<int>(digits_of(reach * node.repeats)) - 30;
    require_on_grid(shift_ <= 32);
    usual.reserve(node.members.size() / 2);
    for (std::size_t m = 0; m < node.members.size(); m += 2)
      usual.push_back({plane(m, false, usual_position), plane(m, true, usual_position)});
  }

  int exponent() const { return shift_ - bits_; }

  /// Of the pair that starts at member m: below x · y, or below its negative.
  Plane plane(std::size_t m, bool negated, int position) const {
    const Ends x = ends_[members_[m]];
    const Ends y = ends_[members_[m + 1]];
    const auto point = [&](const Ends& t, int share) {
      return scaled_down(Int128{t.lower} * slope_steps + Int128{t.upper - t.lower} * share,
                         -6 - shift_);
    };
    const Int128 at_x = point(x, position);
    const Int128 at_y = point(y, negated ? slope_steps - position : position);
    const int sign = negated ? -1 : 1;
    const auto rest = [&](Int128 s, Int128 t) {
      return sign *
             ((s * t << std::max(-shift_, 0)) - ((at_y * s + at_x * t) << std::max(shift_, 0)));
    };
    const Int128 least = scaled_down(std::min({rest(x.lower, y.lower), rest(x.lower, y.upper),
                                               rest(x.upper, y.lower), rest(x.upper, y.upper)}),
                                     -bits_ - std::max(-shift_, 0));
    return {static_cast<std::int32_t>(sign * at_y), static_cast<std::int32_t>(sign * at_x),
            fitted(least, least).lower};
  }

  /// By pair, at the usual position.
  std::vector<std::array<Plane, 2>> usual;

 private:
  const Indices& members_;
  std::vector<Ends> ends_;
  int bits_;
  /// The unit is 2 to this power in steps.
  int shift_;
};

template <class Number>
std::pair<Number, Number> extreme_products(const auto& x, const auto& y) {
  return std::minmax<Number>({Number{x.lower} * y.lower, Number{x.lower} * y.upper,
                              Number{x.upper} * y.lower, Number{x.upper} * y.upper});
}

}  // namespace

Product Product::read(const Graph& graph, const Json& value, std::size_t /*version*/) {
  const Object fields(value, {key, "sizes", "members"});
  Product node{{0, fields.count(key, 0, graph.size() - 1)}, {}};
  node.width = node.read_windows(fields, graph[node.source].width);
  spend(graph[node.source].width);
  Indices times_listed(graph[node.source].width);
  for (std::size_t w = 0; w < node.width; ++w) {
    require(node.window(w).size() % 2 == 0, "a size is odd");
    for (const std::uint32_t j : node.window(w))
      node.repeats = std::max<std::size_t>(node.repeats, ++times_listed[j]);
    for (const std::uint32_t j : node.window(w)) times_listed[j] = 0;
  }
  return node;
}

ExactValues Product::first_bounds(const ExactBounds& bounds) const {
  const std::vector<Interval>& t = bounds.of(source).ends;
  ExactValues values;
  for (std::size_t w = 0; w < width; ++w) {
    Interval sum;
    for (std::size_t m = starts[w]; m < starts[w + 1]; m += 2) {
      const Interval& x = t[members[m]];
      const Interval& y = t[members[m + 1]];
      spend(dot_steps(64, bits_of(x.lower) + bits_of(x.upper) + bits_of(sum.lower),
                      bits_of(y.lower) + bits_of(y.upper)));
      const auto [least, most] = extreme_products<Rational>(x, y);
      sum.lower += least;
      sum.upper += most;
    }
    values.ends.push_back(shortened(std::move(sum)));
  }
  return values;
}

void Product::pull_back(ExactPass& pass, std::size_t v) const {
  const std::vector<Interval>& t = pass.bounds.of(source).ends;
  std::vector<Rational>& passed = pass.coefficients[source];
  for (std::size_t w = 0; w < width; ++w) {
    const Rational& c = pass.coefficients[v][w];
    if (c == 0 && !pass.has_change(v, starts[w], starts[w + 1])) continue;
    for (std::size_t m = starts[w]; m < starts[w + 1]; m += 2) {
      const Interval& x = t[members[m]];
      const Interval& y = t[members[m + 1]];
      const Rational share = fraction(position_at(pass, v, m), slope_steps);
      const Rational at_x = x.lower + times(share, x.upper - x.lower);
      const Rational at_y = y.lower + times(c < 0 ? 1 - share : share, y.upper - y.lower);
      const auto rest = [&](const Rational& a, const Rational& b) {
        return times(c, times(a - at_x, b) - times(at_y, a));
      };
      pass.total += std::min({rest(x.lower, y.lower), rest(x.lower, y.upper),
                              rest(x.upper, y.lower), rest(x.upper, y.upper)});
      passed[members[m]] += times(c, at_y);
      passed[members[m + 1]] += times(c, at_x);
      for (const std::size_t k : {m, m + 1})
        pass_change(pass, v, k, passed[members[k]], t[members[k]]);
    }
  }
}

GridValues Product::first_bounds(const GridBounds& bounds) const {
  const std::vector<Ends>& t = bounds.of(source).ends;
  spend(16.0 * members.size());
  GridValues values;
  for (std::size_t w = 0; w < width; ++w) {
    Int128 lower = 0;
    Int128 upper = 0;
    for (std::size_t m = starts[w]; m < starts[w + 1]; m += 2) {
      const auto [least, most] = extreme_products<Int128>(t[members[m]], t[members[m + 1]]);
      const Ends own =
          fitted(scaled_down(least, -bounds.grid().bits), scaled_up(most, -bounds.grid().bits));
      lower += own.lower;
      upper += own.upper;
    }
    values.ends.push_back(fitted(lower, upper));
  }
  return values;
}

template <std::size_t L>
void Product::pull_back(GridPass<L>& pass, std::size_t v) const {
  const GridBounds& bounds = pass.bounds();
  const auto& planes = bounds.memo<GridPlanes>(
      v, [&](const GridPlanes* /*earlier*/) { return GridPlanes(*this, bounds); });
  const Share<L>& c = pass.coefficients(v);
  const std::vector<std::int64_t>& given = pass.given_slopes(v, members.size());
  Share<L>& d = pass.add_share(source);
  for (std::size_t l = 0; l < L; ++l) d.exponents[l] = c.exponents[l] + planes.exponent();
  std::array<Int128, L> sums = {};
  for (std::size_t k = 0; k < c.size(); ++k) {
    if (c.values[k].is_zero()) continue;
    const std::uint32_t w = c.unit(k);
    pass.work += (given.empty() ? 32.0 : 512.0) * window(w).size();
    Lanes<L> positive;
    Lanes<L> negative;
    for (std::size_t l = 0; l < L; ++l) {
      positive[l] = std::max<std::int64_t>(c.values[k][l], 0);
      negative[l] = positive[l] - c.values[k][l];
    }
    std::array<Int128, 2> intercepts = {};
    for (std::size_t m = starts[w]; m < starts[w + 1]; m += 2) {
      std::array<GridPlanes::Plane, 2> both = planes.usual[m / 2];
      // Only a pass of one form has positions.
      if (const int position = position_at(given, m); position != usual_position)
        both.fill(planes.plane(m, negative[0] > 0, position));
      Lanes<L>& x = d[members[m]];
      for (std::size_t l = 0; l < L; ++l)
        x[l] += positive[l] * both[0].on_x + negative[l] * both[1].on_x;
      Lanes<L>& y = d[members[m + 1]];
      for (std::size_t l = 0; l < L; ++l)
        y[l] += positive[l] * both[0].on_y + negative[l] * both[1].on_y;
      for (std::size_t s = 0; s < 2; ++s) intercepts[s] += both[s].intercept;
    }
    for (std::size_t l = 0; l < L; ++l)
      sums[l] += positive[l] * intercepts[0] + negative[l] * intercepts[1];
  }
  pass.add(sums, c);
  pass_changes(pass, v, source, [&](std::uint32_t m) {
    return std::pair(members[m], bounds.of(source).ends[members[m]]);
  });
}
template void Product::pull_back(GridPass<1>&, std::size_t) const;
template void Product::pull_back(GridPass<wide>&, std::size_t) const;

// The change of x · y is that of x times the mean of y, plus that of y times the mean of x.
Slopes Product::slopes(const GridBounds& bounds, std::size_t /*v*/,
                       const std::vector<bool>& /*is_loose*/) const {
  Slopes all;
  for (std::uint32_t w = 0; w < width; ++w) {
    for (std::uint32_t m = starts[w]; m < starts[w + 1]; ++m)
      all.push_back({w, m, members[m], std::nullopt, bounds.of(source).ends[members[m ^ 1]]});
  }
  return all;
}

}  // namespace hullproof_check
