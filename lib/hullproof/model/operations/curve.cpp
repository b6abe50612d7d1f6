// Between two inflections a curve lies on one side of its chord, and on the other side of each of
// its tangents.
#include "hullproof/model/operations/curve.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/model/operations/curve_table.hpp"

namespace hullproof {
namespace {

constexpr int parts_of_an_arc = 4;

/// From the point at `start`, which it moves to the end.
void add_arc(const CurveDefinition& curve, double start, double end,
             CurveDefinition::Tangent& before, Outline& outline) {
  const bool is_convex = curve.bend(std::midpoint(start, end)) > 0;
  double a = start;
  for (int part = 1; part <= parts_of_an_arc; ++part) {
    const double b = part == parts_of_an_arc ? end : start + (end - start) * part / parts_of_an_arc;
    const CurveDefinition::Tangent after = curve.at(b);
    const double meeting =
        (after.value - before.value - after.slope * (b - a)) / (before.slope - after.slope);
    const double offset = meeting > 0 ? std::min(meeting, b - a) : 0;
    const double from_a = offset > 0 ? before.value + before.slope * offset : before.value;
    const double from_b = after.value - after.slope * (b - a - offset);
    is_convex ? outline.sides[0].add({a + offset, std::min(from_a, from_b)})
              : outline.sides[1].add({a + offset, -std::max(from_a, from_b)});
    before = after;
    a = b;
  }
  outline.add_to_both(end, before.value);
}

template <class T>
void run_curve(const CurveDefinition& curve, const Batch<T>& inputs, Batch<T>& outputs) {
  for (std::size_t i = 0; i < inputs.width(); ++i) {
    std::transform(inputs[i], inputs[i] + inputs.lanes(), outputs.row(i),
                   [&](T t) { return static_cast<T>(curve.at(t).value); });
  }
}

template <class T>
void derive_curve(const CurveDefinition& curve, const Derivative<T>& product) {
  for (const std::uint32_t i : product.from.rows()) {
    T* const to = product.to.edit(i);
    for (std::size_t l = 0; l < product.inputs.lanes(); ++l) {
      // A root is steep without end at 0.
      const double slope = std::clamp(curve.at(product.inputs[i][l]).slope, -1e15, 1e15);
      to[l] += static_cast<T>(slope) * product.from[i][l];
    }
  }
}

}  // namespace

Curve::Curve(std::size_t node, std::string_view name) : Curve(node, curve_named(name)) {}

const char* Curve::noun() const { return definition_of(kind).name; }

void Curve::run(const Batch<float>& inputs, Batch<float>& outputs) const {
  run_curve(definition_of(kind), inputs, outputs);
}

void Curve::run(const Batch<double>& inputs, Batch<double>& outputs) const {
  run_curve(definition_of(kind), inputs, outputs);
}

void Curve::derive(const Derivative<float>& product) const {
  derive_curve(definition_of(kind), product);
}

void Curve::derive(const Derivative<double>& product) const {
  derive_curve(definition_of(kind), product);
}

void Curve::bend(const Bend& pass) const {
  const auto at = definition_of(kind).at;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    double* const pulls = pass.input_pulls.edit(i);
    for (std::size_t l = 0; l < pass.inputs.lanes(); ++l) {
      const double t = pass.inputs[i][l];
      const double h = std::max(pass.width[l], 1e-6 * std::abs(t)) / 16;
      const double second = (at(t + h).slope - at(t - h).slope) / (2 * h);
      if (std::isfinite(second)) pulls[l] += second * pass.gradients[i][l] * pass.input_rates[i][l];
    }
  }
}

void Curve::interval(const Ranges<double>& read, double* lower, double* upper) const {
  const CurveDefinition& curve = definition_of(kind);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Outline own = outline({read.lower[i], read.upper[i], NAN, NAN});
    lower[i] = std::ranges::min(own.sides[0], {}, &Boundary::Corner::y).y;
    upper[i] = -std::ranges::min(own.sides[1], {}, &Boundary::Corner::y).y;
    const double room = 0x1p-38 * (1 + std::abs(read.lower[i]) + std::abs(read.upper[i]) +
                                   std::max(-lower[i], upper[i]));
    lower[i] -= room;
    upper[i] += room;
    if (curve.is_never_negative && lower[i] < 0) lower[i] = 0;
  }
}

void Curve::interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const {
  const CurveDefinition& curve = definition_of(kind);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Rational& l = read.lower[i];
    const Rational& u = read.upper[i];
    if (!curve.covers(l, u)) {
      const bool surely = l == u || (!curve.covers(l, l) && !curve.covers(u, u));
      throw OutsideDomain(
          fmt::format("takes the {} of {}{}{}", curve.name, l == u ? "" : "about ",
                      approximate((l + u) / 2),
                      kind == Function::exp ? ", which is above the limit of 4096" : ""),
          surely);
    }
    if (curve.steepest > 0) {
      const Rational middle = curve.precisely((l + u) / 2);
      const Rational reach = (u - l) * curve.steepest / 100;
      lower[i] = middle - reach;
      upper[i] = middle + reach;
    } else {
      lower[i] = curve.precisely(l);
      upper[i] = l == u ? lower[i] : curve.precisely(u);
      if (lower[i] > upper[i]) std::swap(lower[i], upper[i]);
      if (kind == Function::square && l < 0 && u > 0) lower[i] = 0;
    }
    const bool is_exact = kind == Function::square || kind == Function::cube;
    (is_exact ? widen_if_long : widen)(lower[i], upper[i], abs(l) + abs(u));
    if (curve.is_never_negative && lower[i] < 0) lower[i] = 0;
  }
}

std::optional<Rational> Curve::squared_stretch() const {
  const int steepest = definition_of(kind).steepest;
  return steepest > 0 ? std::optional(fraction(steepest * steepest, 10'000)) : std::nullopt;
}

Outline Curve::outline(const std::array<double, 4>& bounds) const {
  const auto [lower, upper, least, most] = bounds;
  const CurveDefinition& curve = definition_of(kind);
  Outline result;
  result.bounds = bounds;
  const bool is_wide = curve.has_many_waves(lower, upper);
  if (is_wide || !curve.covers(lower, upper)) {
    for (const double t : {lower, upper}) {
      result.sides[0].add({t, is_wide ? -1 : least});
      result.sides[1].add({t, is_wide ? -1 : -most});
    }
  } else {
    CurveDefinition::Tangent tangent = curve.at(lower);
    result.add_to_both(lower, tangent.value);
    for (double start = lower; start < upper;) {
      const double end = curve.arc_end(start, upper);
      add_arc(curve, std::exchange(start, end), end, tangent, result);
    }
  }
  result.finish(0x1p-32);
  return result;
}

/// Where the curve is furthest from its chord, but within the middle half of the interval. At an
/// inflection there, both branches are left with one arc.
EnclosedOperation::Parting Curve::parting(double lower, double upper,
                                          const Outline* outline) const {
  const CurveDefinition& curve = definition_of(kind);
  const double quarter = (upper - lower) / 4;
  const double from = curve.at(lower).value;
  const double rise = (curve.at(upper).value - from) / (upper - lower);
  double best = std::midpoint(lower, upper);
  double above = 0;
  double below = 0;
  for (int k = 1; k < 16; ++k) {
    const double t = lower + quarter * k / 4;
    const double distance = curve.at(t).value - from - rise * (t - lower);
    if (std::abs(distance) > std::max(above, below)) best = t;
    above = std::max(above, distance);
    below = std::max(below, -distance);
  }
  if (4 * std::min(above, below) > std::max(above, below)) best = curve.arc_end(lower, upper);
  best = std::clamp(best, lower + quarter, upper - quarter);
  return Outlined::parting(best - quarter, best + quarter, outline);
}

bool Curve::list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const {
  const CurveDefinition& curve = definition_of(kind);
  for (std::uint32_t i = 0; i < windows.size(); ++i) {
    if (!curve.covers(read.lower[i], read.upper[i])) return false;
    const auto [least, most] = curve.slopes_between(read.lower[i], read.upper[i]);
    const double room = 0x1p-30 * (1 + std::max(-least, most));
    all.push_back({i, i, i, std::nullopt,
                   curve.never_falls ? std::max(least - room, 0.0) : least - room, most + room,
                   true});
  }
  return true;
}

}  // namespace hullproof
