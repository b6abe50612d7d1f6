#include "rectifier.hpp"

#include "core/exact_bounds.hpp"
#include "core/float_run.hpp"
#include "core/grid_pass.hpp"
#include "core/run_errors.hpp"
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
  for (std::uint32_t i = 0; i < width; ++i) {
    auto& [lower, upper] = values.ends[i];
    if (lower < 0 && upper > 0)
      values.chords.emplace_back(i, (Int128{upper} << 30) / (upper - lower));
    lower = std::max<std::int64_t>(lower, 0);
    upper = std::max<std::int64_t>(upper, 0);
  }
  return values;
}

template <std::size_t L>
void Rectifier::pull_back(GridPass<L>& pass, std::size_t v) const {
  const std::vector<Ends>& t = pass.bounds().of(source).ends;
  const Share<L>& c = pass.coefficients(v);
  Share<L>& d = pass.add_share(source);
  d.exponents = c.exponents;
  d.units = c.units;
  std::erase_if(d.units, [&](std::uint32_t i) { return t[i].upper <= 0; });
  for (const std::uint32_t i : d.units) d.values[i] = c.values[i];
  constexpr std::int64_t one = 1 << 30;
  const std::vector<std::int64_t>& given = pass.given_slopes(v, width);
  const auto& chords = pass.bounds().of(v).chords;
  for (const auto& [i, chord] : chords) {
    const std::int64_t below =
        !given.empty() && given[i] >= 0
            ? given[i]
            : std::clamp<std::int64_t>(steepness * chord - (steepness - 1) * one / 2, 0, one);
    for (std::int64_t& value : d.values[i]) value = value * (value < 0 ? chord : below) >> 30;
  }
  std::array<Int128, L> sums = {};
  const auto add_rest = [&](std::uint32_t i) {
    if (is_zero(c.values[i]) && is_zero(d.values[i])) return;
    const auto [lower, upper] = t[i];
    for (std::size_t l = 0; l < L; ++l) {
      const auto rest = [&](std::int64_t s) {
        return Int128{(s > 0 ? c.values[i][l] : 0) - d.values[i][l]} * s;
      };
      const Int128 at_ends = std::min(rest(lower), rest(upper));
      sums[l] += lower < 0 && upper > 0 ? std::min<Int128>(at_ends, 0) : at_ends;
    }
  };
  // Elsewhere d · t is the unit's own term.
  for (const std::uint32_t i : pass.apply_changes(v, d)) {
    if (t[i].lower >= 0 || t[i].upper <= 0) add_rest(i);
  }
  for (const auto& chord : chords) add_rest(chord.first);
  pass.add(sums, c);
}
template void Rectifier::pull_back(GridPass<1>&, std::size_t) const;
template void Rectifier::pull_back(GridPass<wide>&, std::size_t) const;

}  // namespace hullproof_check
