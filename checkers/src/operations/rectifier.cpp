#include "rectifier.hpp"

#include <utility>

#include "core/exact_bounds.hpp"
#include "core/float_run.hpp"
#include "core/grid_pass.hpp"
#include "core/run_errors.hpp"
#include "core/slope.hpp"
#include "core/stage.hpp"
#include "core/stretches.hpp"

namespace hullproof_check {
namespace {

/// The default slope through a kink rises from 0 to 1 while the chord's slope passes 1/2, and this
/// many times as fast. A jump there would let the last bit of a bound decide a proof.
constexpr int steepness = 16;

/// The slope of the line that stands for max(0, t): the chord where the coefficient is negative,
/// and otherwise a line through the kink.
Rational slope_at(const Interval& t, const Rational& coefficient,
                  const std::optional<Rational>& given) {
  if (t.upper <= 0) return 0;
  if (t.lower >= 0) return 1;
  Rational chord = t.upper / (t.upper - t.lower);
  if (coefficient < 0) return chord;
  return given.value_or(std::clamp<Rational>(steepness * chord - fraction(steepness - 1, 2), 0, 1));
}

}  // namespace

Rectifier Rectifier::read(const Graph& graph, const Json& value, std::size_t /*version*/) {
  const std::size_t source = Object(value, {key}).count(key, 0, graph.size() - 1);
  return {graph[source].width, source};
}

void Rectifier::mark_needs(const Indices& units, Needs& needs) const { needs.add(source, units); }

std::optional<Rectifier> Rectifier::pruned(Indices& units, const std::vector<Indices>& kept) const {
  units = kept[source];
  return Rectifier{units.size(), source};
}

void Rectifier::prepare(Stage& stage, Plan& plan) const {
  Stage& before = plan.of(source);
  stage.denominator = before.denominator;
  stage.bits = before.bits;
  spend(plan.points * dot_steps(stage.units.size(), stage.bits, 1));
  before.only_rectified = before.readers == 1;
  stage.values = [this](Batch& batch) {
    Block block = batch.take(source);
    for (Entries& point : block)
      std::erase_if(point, [](const auto& entry) { return entry.second < 0; });
    return block;
  };
  stage.narrow = [&] {
    stage.bound = before.bound;
    return [&](Int128* values) {
      const Int128* t = values + before.start;
      Int128* own = values + stage.start;
      // The mask is all ones unless the value is negative.
      for (const std::uint32_t unit : stage.units) own[unit] = t[unit] & ~(t[unit] >> 127);
    };
  };
}

std::vector<Rational> Rectifier::run_in_floats(const FloatRun& run) const {
  std::vector<Rational> values;
  for (const Rational& t : run.values[source]) values.push_back(positive_part(t));
  return values;
}

// With t exact and t + δ in a run, max(0, t + δ) − max(0, t) is δ if t > 0 and else 0, plus
// something from 0 to |δ| − |t|. It is never more than |δ|.
bool Rectifier::bound_errors(ErrorPass& pass, std::size_t v) const {
  const ErrorPass::Bounds& t = pass.bounds[source];
  ErrorPass::Bounds& own = pass.bounds[v];
  if (!pass.is_known(v)) own.magnitudes = t.magnitudes;
  for (std::size_t i = 0; i < width; ++i) {
    // The magnitude was rounded up by less than 1.
    const Integer excess = t.errors[i] - t.magnitudes[i] + 1;
    own.local[i] = std::clamp<Integer>(excess, 0, t.errors[i]);
    own.errors[i] = own.magnitudes[i] > 0 ? t.errors[i] : own.local[i];
  }
  return true;
}

void Rectifier::follow_errors(const ErrorPass& pass, std::size_t v, ErrorForm& form) const {
  Int128* sums = form.add_share(source, form.own.exponent);
  for (std::size_t i = 0; i < width; ++i)
    sums[i] = pass.bounds[v].magnitudes[i] > 0 ? form.own.cells[i] : 0;
}

void Rectifier::require_stretch(const Stretches& known, std::size_t /*v*/,
                                const Rational& bound) const {
  require_that(known.of(source), Is::at_most, bound, "the source's stretch, and bound");
}

ExactValues Rectifier::first_bounds(const ExactBounds& bounds) const {
  ExactValues values;
  values.ends.reserve(width);
  for (const auto& [lower, upper] : bounds.of(source).ends) {
    spend(dot_steps(2, bits_of(lower) + bits_of(upper), 1));
    values.ends.push_back({positive_part(lower), positive_part(upper)});
  }
  return values;
}

// c · max(0, t) = d · t + a rest, whose least value lies at an end or at the kink.
void Rectifier::pull_back(ExactPass& pass, std::size_t v) const {
  for (std::size_t i = 0; i < width; ++i) {
    const Rational& c = pass.coefficients[v][i];
    const Interval& t = pass.bounds.of(source).ends[i];
    const Rational d = pass.changed(v, i, c * slope_at(t, c, pass.slope(v, i)));
    const auto rest = [&](const Rational& s) -> Rational {
      return times(c, positive_part(s)) - times(d, s);
    };
    pass.total +=
        std::min({rest(t.lower), rest(t.upper), rest(std::clamp<Rational>(0, t.lower, t.upper))});
    pass.coefficients[source][i] += d;
  }
}

GridValues Rectifier::first_bounds(const GridBounds& bounds) const {
  GridValues values{bounds.of(source).ends};
  values.chords.resize(width);
  for (std::uint32_t i = 0; i < width; ++i) {
    auto& [lower, upper] = values.ends[i];
    if (lower < 0 && upper > 0)
      values.chords[i] = static_cast<std::int32_t>((Int128{upper} << 30) / (upper - lower));
    lower = std::max<std::int64_t>(lower, 0);
    upper = std::max<std::int64_t>(upper, 0);
  }
  return values;
}

template <std::size_t L>
void Rectifier::pull_back(GridPass<L>& pass, std::size_t v) const {
  const std::vector<Ends>& t = pass.bounds().of(source).ends;
  const std::vector<std::int32_t>& chords = pass.bounds().of(v).chords;
  const std::vector<std::int64_t>& given = pass.given_slopes(v, width);
  std::array<Int128, L> sums = {};
  // Turns c into d, and adds the rest.
  const auto pull = [&](std::uint32_t i, Lanes<L>& lanes, const GridChange* change) {
    constexpr std::int64_t one = 1 << 30;
    const auto [lower, upper] = t[i];
    const bool has_kink = lower < 0 && upper > 0;
    const std::int64_t above = has_kink ? chords[i] : upper > 0 ? one : 0;
    const std::int64_t below =
        has_kink && !given.empty() && given[i] >= 0
            ? given[i]
            : std::clamp<std::int64_t>(steepness * above - (steepness - 1) * one / 2, 0, one);
    for (std::size_t l = 0; l < L; ++l) {
      const std::int64_t c = lanes[l];
      std::int64_t& d = lanes[l] = c * (c < 0 ? above : below) >> 30;
      if (change != nullptr) change->apply(d);
      const auto rest = [&](std::int64_t s) { return Int128{(s > 0 ? c : 0) - d} * s; };
      const Int128 at_ends = std::min(rest(lower), rest(upper));
      sums[l] += has_kink ? std::min<Int128>(at_ends, 0) : at_ends;
    }
  };
  const std::vector<GridChange> changes = pass.changes_at(v);
  Share<L>& d = pass.hand_on(v, source);
  std::vector<Lanes<L>> changed;
  changed.reserve(changes.size());
  for (const GridChange& change : changes) changed.push_back(std::exchange(d[change.place], {}));
  for (std::size_t k = 0; k < d.size(); ++k) {
    // Elsewhere d is c, and nothing rests.
    if (t[d.unit(k)].lower < 0 || t[d.unit(k)].upper <= 0) pull(d.unit(k), d.values[k], nullptr);
  }
  for (std::size_t k = 0; k < changes.size(); ++k)
    pull(changes[k].place, d[changes[k].place] = changed[k], &changes[k]);
  pass.add(sums, d);
}
template void Rectifier::pull_back(GridPass<1>&, std::size_t) const;
template void Rectifier::pull_back(GridPass<wide>&, std::size_t) const;

Slopes Rectifier::slopes(const GridBounds& bounds, std::size_t /*v*/,
                         const std::vector<bool>& is_loose) const {
  const std::int64_t one = one_on(bounds.grid());
  Slopes all;
  for (std::uint32_t i = 0; i < width; ++i) {
    const Ends t = bounds.of(source).ends[i];
    if (!is_loose[i] && t.upper <= 0) continue;
    all.push_back({i, i, i, std::nullopt, {!is_loose[i] && t.lower >= 0 ? one : 0, one}});
  }
  return all;
}

}  // namespace hullproof_check
