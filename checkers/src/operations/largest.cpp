#include "largest.hpp"

#include <functional>

#include "core/exact_bounds.hpp"
#include "core/float_run.hpp"
#include "core/grid_pass.hpp"
#include "core/run_errors.hpp"
#include "core/slope.hpp"
#include "core/stage.hpp"
#include "core/stretches.hpp"

namespace hullproof_check {
namespace {

template <class Value>
auto largest_in(std::span<const std::uint32_t> window, const Value& value_at) {
  auto most = value_at(window[0]);
  for (const std::uint32_t j : window.subspan(1)) most = std::max(most, value_at(j));
  return most;
}

std::size_t length_in_bits(const Integer& t) { return bits_of(t); }
std::size_t length_in_bits(const Rational& t) { return bits_of(t); }
std::size_t length_in_bits(const Ends& /*t*/) { return 32; }
std::size_t length_in_bits(const Interval& t) { return bits_of(t.lower) + bits_of(t.upper); }

/// The work and the room for a look at each member.
template <class Value>
void announce(const Largest& node, const std::vector<Value>& t) {
  std::size_t bits = 0;
  for (const Value& value : metered(t)) bits = std::max(bits, length_in_bits(value));
  spend(dot_steps(4.0 * node.members.size(), bits, bits));
  require_room(node.width, bits);
}

template <class Number>
std::vector<Number> largest_of_each(const Largest& node, const std::vector<Number>& t) {
  announce(node, t);
  std::vector<Number> values;
  for (std::size_t w = 0; w < node.width; ++w)
    values.push_back(largest_in(node.window(w), [&](std::size_t j) { return t[j]; }));
  return values;
}

template <class Pair>
std::vector<Pair> largest_ends(const Largest& node, const std::vector<Pair>& t) {
  announce(node, t);
  std::vector<Pair> ends;
  for (std::size_t w = 0; w < node.width; ++w) {
    ends.push_back({largest_in(node.window(w), [&](std::size_t j) { return t[j].lower; }),
                    largest_in(node.window(w), [&](std::size_t j) { return t[j].upper; })});
  }
  return ends;
}

// On the grid a slope counts in units of 2^−30, and is rounded down.
Rational slope_of(const Rational& rise, const Rational& run) { return times(rise, 1 / run); }
Int128 slope_of(Int128 rise, Int128 run) { return rise == run ? 1 << 30 : (rise << 30) / run; }
Rational product_of(const Rational& a, const Rational& b) { return times(a, b); }
Int128 product_of(Int128 a, Int128 b) { return a * b; }

/// The rule for one window, in fractions or in steps of the grid.
template <class Number>
class Window {
 public:
  struct Member {
    Number lower;
    Number upper;
    bool kept;
    /// Its slopes for a negative coefficient, and for any other.
    Number above = 0;
    Number below = 0;
    /// The coefficient d that it passes on.
    Number passed = 0;
  };

  /// given(member) is a slope, or negative if there is none.
  template <class Pair, class Given>
  void load(const Largest& node, std::size_t w, const std::vector<Pair>& t,
            const std::vector<bool>& dropped, const Given& given) {
    members.clear();
    uppers_.clear();
    for (std::size_t k = node.starts[w]; k < node.starts[w + 1]; ++k) {
      const auto& [lower, upper] = t[node.members[k]];
      members.push_back({lower, upper, dropped.empty() || !dropped[k]});
      if (members.size() == 1 || floor_ < lower) floor_ = lower;
      if (!members.back().kept) continue;
      if (uppers_.empty() || middle_ < lower + upper) middle_ = lower + upper;
      uppers_.push_back(upper);
    }
    const std::size_t top = std::min<std::size_t>(uppers_.size(), 2);
    std::partial_sort(uppers_.begin(), uppers_.begin() + top, uppers_.end(), std::greater<>());
    const Number threshold = std::max(floor_, uppers_[top - 1]);
    Number weights = 0;
    for (Member& m : members) {
      if (!m.kept) continue;
      m.below = std::max<Number>(0, 8 * (m.lower + m.upper - middle_) + uppers_[0] - floor_);
      weights += m.below;
    }
    for (std::size_t j = 0; j < members.size(); ++j) {
      Member& m = members[j];
      if (!m.kept) continue;
      if (top == 1) {
        m.above = m.below = slope_of(Number(1), Number(1));
        continue;
      }
      if (m.upper > threshold) m.above = slope_of(m.upper - threshold, m.upper - m.lower);
      if (m.below > 0) m.below = slope_of(m.below, weights);
      if (const Number slope = given(node.starts[w] + j); slope >= 0) m.above = m.below = slope;
    }
  }

  /// A lower bound of c · z − Σ d · t, where z is the window's value. Each t is at most z, and one
  /// that is kept is z.
  Number least(const Number& c) const {
    Number on_value = c;
    Number at_lowers = 0;
    for (const Member& m : members) {
      if (m.passed > 0) on_value -= m.passed;
      if (m.passed < 0) at_lowers -= product_of(m.passed, m.lower);
    }
    std::optional<Number> least;
    for (const Member& m : members) {
      if (!m.kept) continue;
      const Number own = std::min<Number>(m.passed, 0);
      const Number factor = on_value - own;
      const Number value = product_of(factor, factor < 0 ? std::max(m.upper, floor_) : floor_) +
                           product_of(own, m.lower);
      if (!least || value < *least) least = value;
    }
    return least.value() + at_lowers;
  }

  std::vector<Member> members;

 private:
  /// The largest lower bound of all members, and the largest sum of a kept one's bounds.
  Number floor_ = 0;
  Number middle_ = 0;
  /// Of the kept members, with the largest two first.
  std::vector<Number> uppers_;
};

}  // namespace

Largest Largest::read(const Graph& graph, const Json& value, std::size_t /*version*/) {
  const Object fields(value, {key, "sizes", "members"});
  Largest node{{}, 0, fields.count(key, 0, graph.size() - 1)};
  node.width = node.read_windows(fields, graph[node.source].width);
  spend(graph[node.source].width);
  Indices times_listed(graph[node.source].width);
  for (const std::uint32_t j : node.members)
    node.repeats = std::max<std::size_t>(node.repeats, ++times_listed[j]);
  return node;
}

void Largest::mark_needs(const Indices& units, Needs& needs) const {
  for (const std::uint32_t w : units) needs.add(source, window(w));
}

std::optional<Largest> Largest::pruned(Indices& units, const std::vector<Indices>& kept) const {
  Largest node{{}, units.size(), source, repeats};
  for (const std::uint32_t w : units) {
    for (const std::uint32_t j : window(w))
      node.members.push_back(std::ranges::lower_bound(kept[source], j) - kept[source].begin());
    node.starts.push_back(node.members.size());
  }
  return node;
}

void Largest::prepare(Stage& stage, Plan& plan) const {
  const Stage& before = plan.of(source);
  stage.denominator = before.denominator;
  stage.bits = before.bits;
  stage.products = members.size();
  spend(plan.points * dot_steps(8.0 * members.size() + before.width, stage.bits, 1));
  stage.values = [&](Batch& batch) {
    Block block = batch.take(source);
    const Integer zero = 0;
    std::vector<const Integer*> t;
    for (Entries& point : block) {
      t.assign(before.width, &zero);
      for (const auto& [j, value] : point) t[j] = &value;
      Entries own;
      for (const std::uint32_t w : stage.units) {
        const Integer& most = *t[std::ranges::max(
            window(w), {}, [&](std::size_t j) -> const Integer& { return *t[j]; })];
        if (most != 0) own.emplace_back(w, most);
      }
      point = std::move(own);
    }
    return block;
  };
  stage.narrow = [&] {
    stage.bound = before.bound;
    return [&](Int128* values) {
      const auto value_at = [&](std::size_t j) { return values[before.start + j]; };
      for (const std::uint32_t w : stage.units)
        values[stage.start + w] = largest_in(window(w), value_at);
    };
  };
}

std::vector<Rational> Largest::run_in_floats(const FloatRun& run) const {
  return largest_of_each(*this, run.values[source]);
}

// A run may take another member than the exact function does, so all of the error arises here.
bool Largest::bound_errors(ErrorPass& pass, std::size_t v) const {
  ErrorPass::Bounds& own = pass.bounds[v];
  if (!pass.is_known(v)) own.magnitudes = largest_of_each(*this, pass.bounds[source].magnitudes);
  own.errors = own.local = largest_of_each(*this, pass.bounds[source].errors);
  return true;
}

std::optional<std::size_t> Largest::keeps_stretch_of() const {
  return repeats == 1 ? std::optional(source) : std::nullopt;
}

// A window's value moves no further than one of its members.
void Largest::require_stretch(const Stretches& known, std::size_t /*v*/,
                              const Rational& bound) const {
  const Rational before = known.of(source);
  require_that(repeats * times(before, before), Is::at_most, bound * bound,
               "the repeats times the source's squared stretch, and bound^2");
}

void Largest::split(std::size_t member, std::vector<bool>& if_it_wins,
                    std::vector<bool>& if_not) const {
  if_it_wins.resize(members.size());
  if_not.resize(members.size());
  require(!if_not[member], "the member is dropped");
  if_not[member] = true;
  const std::size_t w = window_of(member);
  spend(4.0 * window(w).size() + members.size() / 64.0);
  bool has_rival = false;
  for (std::size_t k = starts[w]; k < starts[w + 1]; ++k) {
    has_rival = has_rival || !if_not[k];
    if_it_wins[k] = k != member;
  }
  require(has_rival, "no other member of the window is kept");
}

ExactValues Largest::first_bounds(const ExactBounds& bounds) const {
  return {largest_ends(*this, bounds.of(source).ends)};
}

void Largest::pull_back(ExactPass& pass, std::size_t v) const {
  Window<Rational> rule;
  for (std::size_t w = 0; w < width; ++w) {
    const Rational& c = pass.coefficients[v][w];
    if (c == 0 && !pass.has_change(v, starts[w], starts[w + 1])) continue;
    spend(2048.0 * window(w).size());
    rule.load(*this, w, pass.bounds.of(source).ends, pass.bounds.dropped.at(v),
              [&](std::size_t k) { return pass.slope(v, k).value_or(-1); });
    for (std::size_t k = starts[w]; auto& m : rule.members) {
      m.passed = pass.changed(v, k, times(c, c < 0 ? m.above : m.below));
      pass.coefficients[source][members[k++]] += m.passed;
    }
    pass.total += rule.least(c);
  }
}

GridValues Largest::first_bounds(const GridBounds& bounds) const {
  return {largest_ends(*this, bounds.of(source).ends)};
}

template <std::size_t L>
void Largest::pull_back(GridPass<L>& pass, std::size_t v) const {
  Share<L>& c = pass.coefficients(v);
  const std::vector<GridChange> changes = pass.changes_at(v);
  for (const GridChange& change : changes) c[window_of(change.place)];
  if (c.size() == 0) return;

  const std::vector<std::int64_t>& given = pass.given_slopes(v, members.size());
  const std::vector<bool>& dropped = pass.bounds().dropped.at(v);
  Share<L>& d = pass.add_share(source);
  d.exponents = c.exponents;
  std::array<Int128, L> sums = {};
  Window<Int128> rule;
  for (std::size_t at = 0; at < c.size(); ++at) {
    const std::uint32_t w = c.unit(at);
    auto change = std::ranges::lower_bound(changes, starts[w], {}, &GridChange::place);
    pass.work += 256.0 * window(w).size();
    rule.load(*this, w, pass.bounds().of(source).ends, dropped,
              [&](std::size_t k) { return given.empty() ? -1 : given[k]; });
    for (std::size_t l = 0; l < L; ++l) {
      const std::int64_t own = c.values[at][l];
      if (own == 0 && l > 0) continue;
      for (std::size_t k = starts[w]; auto& m : rule.members) {
        std::int64_t passed = own * static_cast<std::int64_t>(own < 0 ? m.above : m.below) >> 30;
        if (change != changes.end() && change->place == k) (change++)->apply(passed);
        m.passed = passed;
        if (passed != 0) d[members[k]][l] += passed;
        ++k;
      }
      sums[l] += rule.least(own);
    }
  }
  pass.add(sums, c);
}
template void Largest::pull_back(GridPass<1>&, std::size_t) const;
template void Largest::pull_back(GridPass<wide>&, std::size_t) const;

// The change of a window lies between the least and the greatest change of its members, so it is a
// weighted mean of them. A member that cannot pass the base is left out.
Slopes Largest::slopes(const GridBounds& bounds, std::size_t /*v*/,
                       const std::vector<bool>& is_loose) const {
  const std::int64_t one = one_on(bounds.grid());
  const auto ends = [&](std::uint32_t m) { return bounds.of(source).ends[members[m]]; };
  Slopes all;
  for (std::uint32_t w = 0; w < width; ++w) {
    std::optional<std::uint32_t> base;
    for (std::uint32_t m = starts[w]; m < starts[w + 1]; ++m) {
      if (!is_loose[m] && (!base || ends(m).lower > ends(*base).lower)) base = m;
    }
    if (!base) reject("all members of window ", w, " are listed");
    for (std::uint32_t m = starts[w]; m < starts[w + 1]; ++m) {
      if (m == *base) {
        all.push_back({w, m, members[m], std::nullopt, {one, one}});
      } else if (is_loose[m] || ends(m).upper > ends(*base).lower) {
        all.push_back({w, m, members[m], members[*base], {0, one}});
      }
    }
  }
  return all;
}

}  // namespace hullproof_check
