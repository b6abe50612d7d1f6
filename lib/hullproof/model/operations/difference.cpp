// The value is s · Δ for a slope s that f has between t and t + Δ. So its relaxation is as narrow
// as Δ is small, however wide t is (Paulsen, Wang and Wang, ReluDiff, 2020).
#include "hullproof/model/operations/difference.hpp"

#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/model/operations/curve_table.hpp"

namespace hullproof {
namespace {

/// The checker rounds slopes outwards to multiples of 2⁻²⁹.
constexpr double slope_room = 0x1p-26;

/// Calls each(i, l, at t, at t + Δ) for the lanes l of the values i.
template <class T, class Each>
void for_tangents(std::optional<Curve::Function> kind, const Batch<T>& inputs, const Each& each) {
  const auto rectified = [](double t) {
    return CurveDefinition::Tangent{std::max(t, 0.0), t > 0 ? 1.0 : 0.0};
  };
  const auto visit = [&](const auto& at) {
    for (std::size_t i = 0; 2 * i < inputs.width(); ++i) {
      const T* const t = inputs[2 * i];
      const T* const moved = inputs[2 * i + 1];
      for (std::size_t l = 0; l < inputs.lanes(); ++l)
        each(i, l, at(t[l]), at(double{t[l]} + moved[l]));
    }
  };
  kind ? visit(definition_of(*kind).at) : visit(rectified);
}

template <class T>
void run_difference(std::optional<Curve::Function> kind, const Batch<T>& inputs,
                    Batch<T>& outputs) {
  for_tangents(kind, inputs, [&](std::size_t i, std::size_t l, auto before, auto after) {
    outputs.row(i)[l] = static_cast<T>(after.value - before.value);
  });
}

template <class T>
void derive_difference(std::optional<Curve::Function> kind, const Derivative<T>& product) {
  for_tangents(kind, product.inputs, [&](std::size_t i, std::size_t l, auto before, auto after) {
    const auto on_t = static_cast<T>(after.slope - before.slope);
    const auto on_moved = static_cast<T>(after.slope);
    if (product.transposed) {
      product.to.edit(2 * i)[l] += on_t * product.from[i][l];
      product.to.edit(2 * i + 1)[l] += on_moved * product.from[i][l];
    } else {
      product.to.edit(i)[l] +=
          on_t * product.from[2 * i][l] + on_moved * product.from[2 * i + 1][l];
    }
  });
}

/// Below s · Δ, for s from `least` to `most` and Δ from a to b: the slope and the intercept.
std::pair<double, double> chord_below(double least, double most, double a, double b) {
  if (a >= 0) return {least, 0};
  if (b <= 0) return {most, 0};
  const double rise = (most - least) * a / (a - b);
  return {least + rise, -rise * b};
}

}  // namespace

UnitDifference::UnitDifference(std::size_t node, std::string_view name)
    : UnitDifference(node, name == "relu" ? std::nullopt : std::optional(curve_named(name))) {}

void UnitDifference::fit(std::size_t source_width) {
  if (source_width % 2 != 0) throw InputError("a difference has a value without a partner");
  windows = Windows(Rows(source_width / 2, 2), run_of_rows(source_width));
}

std::string_view UnitDifference::function() const {
  return kind ? definition_of(*kind).name : "relu";
}

void UnitDifference::run(const Batch<float>& inputs, Batch<float>& outputs) const {
  run_difference(kind, inputs, outputs);
}

void UnitDifference::run(const Batch<double>& inputs, Batch<double>& outputs) const {
  run_difference(kind, inputs, outputs);
}

void UnitDifference::derive(const Derivative<float>& product) const {
  derive_difference(kind, product);
}

void UnitDifference::derive(const Derivative<double>& product) const {
  derive_difference(kind, product);
}

std::pair<double, double> UnitDifference::slopes_at(const Ranges<double>& read,
                                                    std::size_t i) const {
  double lower = read.lower[2 * i] + std::min(read.lower[2 * i + 1], 0.0);
  double upper = read.upper[2 * i] + std::max(read.upper[2 * i + 1], 0.0);
  const double room = 0x1p-32 * (std::abs(lower) + std::abs(upper));
  lower -= room;
  upper += room;
  if (!kind) return {lower > 0 ? 1 : 0, upper > 0 ? 1 : 0};
  const auto [least, most] = definition_of(*kind).slopes_between(lower, upper);
  return {least - slope_room, most + slope_room};
}

void UnitDifference::interval(const Ranges<double>& read, double* lower, double* upper) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const auto [least, most] = slopes_at(read, i);
    const double a = read.lower[2 * i + 1];
    const double b = read.upper[2 * i + 1];
    std::tie(lower[i], upper[i]) = std::minmax({least * a, least * b, most * a, most * b});
  }
}

void UnitDifference::interval(const Ranges<Rational>& read, Rational* lower,
                              Rational* upper) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Rational& a = read.lower[2 * i + 1];
    const Rational& b = read.upper[2 * i + 1];
    const std::array<double, 2> from = {clamped_double(read.lower[2 * i]), clamped_double(a)};
    const std::array<double, 2> to = {clamped_double(read.upper[2 * i]), clamped_double(b)};
    auto [least, most] = slopes_at({from.data(), to.data()}, 0);
    // Doubles may have lost all of t + Δ, or all of a tiny t.
    if (!kind) {
      most = read.upper[2 * i] + std::max<Rational>(b, 0) > 0 ? 1 : 0;
      least = read.lower[2 * i] + std::min<Rational>(a, 0) >= 0 ? most : 0;
    } else if (!(std::abs(from[0]) + std::abs(from[1]) + std::abs(to[0]) + std::abs(to[1]) < 1e4)) {
      std::tie(least, most) = std::pair(-2.0, 2.0);
    }
    std::tie(lower[i], upper[i]) =
        std::minmax<Rational>({least * a, least * b, most * a, most * b});
  }
}

bool UnitDifference::is_tight(const Ranges<double>& read) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    if (const auto [least, most] = slopes_at(read, i); least < most) return false;
  }
  return true;
}

double UnitDifference::slack(const Ranges<double>& read, double step) const {
  double reach = 0;
  for (std::size_t k = 1; k < windows.members(); k += 2)
    reach = std::max({reach, -read.lower[k], read.upper[k]});
  return slope_room * reach + 2 * step;
}

void UnitDifference::gaps(const Ranges<double>& read, std::span<double> by_member) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const auto [least, most] = slopes_at(read, i);
    const double a = read.lower[2 * i + 1];
    const double b = read.upper[2 * i + 1];
    by_member[2 * i] = (most - least) * std::max(-a, b) / 2;
    by_member[2 * i + 1] = (most - least) * std::max(std::min(-a, b), 0.0) / 2;
  }
}

template <class T>
void UnitDifference::pull(const PullBack<T>& pass) const {
  const std::size_t lanes = pass.above.lanes();
  for (const std::uint32_t i : pass.above.rows()) {
    const auto [least, most] = slopes_at(pass.read, i);
    if (least == 0 && most == 0) continue;
    const double a = pass.read.lower[2 * i + 1];
    const double b = pass.read.upper[2 * i + 1];
    const auto under = chord_below(least, most, a, b);
    const auto over = chord_below(-most, -least, a, b);
    const std::array slopes = {static_cast<T>(under.first), static_cast<T>(-over.first)};
    const std::array intercepts = {static_cast<T>(under.second), static_cast<T>(-over.second)};
    const T* const c = pass.above[i];
    T* const below = pass.below.edit(2 * i + 1);
#pragma omp simd
    for (std::size_t l = 0; l < lanes; ++l) {
      below[l] += c[l] * (c[l] < 0 ? slopes[1] : slopes[0]);
      pass.total[l] += c[l] * (c[l] < 0 ? intercepts[1] : intercepts[0]);
    }
    for (std::size_t l = 0; l < lanes && pass.lines != nullptr; ++l) {
      pass.lines->slopes.row(2 * i + 1)[l] = slopes[c[l] < 0 ? 1 : 0];
      pass.lines->intercepts.row(i)[l] = intercepts[c[l] < 0 ? 1 : 0];
    }
  }
}

void UnitDifference::pull_back(const PullBack<float>& pass) const { pull(pass); }

void UnitDifference::pull_back(const PullBack<double>& pass) const { pull(pass); }

}  // namespace hullproof
