#include "hullproof/model/operations/staircase.hpp"

#include <array>
#include <cmath>

#include "hullproof/model/operations/arguments.hpp"

namespace hullproof {
namespace {

constexpr std::array staircase_names = {"floor", "round", "step", "sign"};

Staircase::Function staircase_named(std::string_view name) {
  const auto* const found = std::ranges::find(staircase_names, name);
  if (found == staircase_names.end()) throw InputError("no staircase has this name");
  return static_cast<Staircase::Function>(found - staircase_names.begin());
}

}  // namespace

Staircase::Staircase(std::size_t node, std::string_view name)
    : Staircase(node, staircase_named(name)) {}

const char* Staircase::noun() const { return staircase_names[static_cast<std::size_t>(kind)]; }

double Staircase::level(double t) const {
  if (has_one_jump()) return t > 0 ? 1 : t < 0 && kind == Function::sign ? -1 : 0;
  return kind == Function::floor ? std::floor(t) : std::nearbyint(t);
}

Rational Staircase::level(const Rational& t) const {
  if (has_one_jump()) return level(static_cast<double>(sgn(t)));
  const Rational shifted = kind == Function::round ? t + Rational(1, 2) : t;
  Integer whole = floor_of(shifted);
  if (kind == Function::round && whole == shifted && mpz_odd_p(whole.get_mpz_t())) --whole;
  return whole;
}

std::pair<double, double> Staircase::tread(double k) const {
  if (kind == Function::floor) return {k, k + 1};
  if (kind == Function::round) return {k - 0.5, k + 0.5};
  if (k > 0) return {0, INFINITY};
  return {k < 0 || kind == Function::step ? -INFINITY : 0, 0};
}

template <class T>
void Staircase::run_lanes(const Batch<T>& inputs, Batch<T>& outputs) const {
  for (std::size_t i = 0; i < inputs.width(); ++i) {
    std::transform(inputs[i], inputs[i] + inputs.lanes(), outputs.row(i),
                   [&](T t) { return static_cast<T>(level(double{t})); });
  }
}

/// The lanes differ, so that some of them suit the network. Around one jump, the ramps have four
/// widths up to the node's mean magnitude. Across many, every fourth lane keeps the slope 0, which
/// is right for a region within one tread.
template <class T>
void Staircase::derive_lanes(const Derivative<T>& product) const {
  const Batch<T>& inputs = product.inputs;
  const std::size_t lanes = inputs.lanes();
  Batch<T> sums(1, lanes);
  T* const sharpness = sums.edit(0);
  if (has_one_jump()) inputs.add_magnitudes(nullptr, T(1) / inputs.width(), sharpness);
  for (std::size_t l = 0; l < lanes; ++l) {
    sharpness[l] = !has_one_jump()    ? (l % 4 == 3 ? 0 : 1)
                   : sharpness[l] > 0 ? static_cast<T>(1 << (l % 4)) / sharpness[l]
                                      : 1;
  }
  const T falloff = has_one_jump() ? 1 : 0;
  for (const std::uint32_t i : product.from.rows()) {
    const T* const t = inputs[i];
    const T* const from = product.from[i];
    T* const to = product.to.edit(i);
#pragma omp simd
    for (std::size_t l = 0; l < lanes; ++l) {
      const T distance = t[l] * sharpness[l] * falloff;
      const T spread = 1 + distance * distance;
      to[l] += from[l] * sharpness[l] / (spread * spread);
    }
  }
}

void Staircase::run(const Batch<float>& inputs, Batch<float>& outputs) const {
  run_lanes(inputs, outputs);
}

void Staircase::run(const Batch<double>& inputs, Batch<double>& outputs) const {
  run_lanes(inputs, outputs);
}

void Staircase::derive(const Derivative<float>& product) const { derive_lanes(product); }

void Staircase::derive(const Derivative<double>& product) const { derive_lanes(product); }

void Staircase::interval(const Ranges<double>& read, double* lower, double* upper) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    lower[i] = level(read.lower[i]);
    upper[i] = level(read.upper[i]);
  }
}

void Staircase::interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    lower[i] = level(read.lower[i]);
    upper[i] = level(read.upper[i]);
  }
}

Outline Staircase::outline(const std::array<double, 4>& bounds) const {
  const auto [lower, upper, least, most] = bounds;
  const double a = std::max(level(lower), std::ceil(least));
  const double b = std::max(a, std::min(level(upper), std::floor(most)));
  Outline result;
  result.bounds = bounds;
  double last = -INFINITY;
  for (const double k : {a, a + 1, b - 1, b}) {
    if (k <= last || k > b) continue;
    last = k;
    const auto [from, to] = tread(k);
    for (const double t : {from, to}) result.add_to_both(std::max(lower, std::min(t, upper)), k);
  }
  result.finish(0x1p-12);
  return result;
}

/// At the middle jump.
EnclosedOperation::Parting Staircase::parting(double /*lower*/, double /*upper*/,
                                              const Outline* outline) const {
  const double k =
      std::floor((outline->sides[0].begin()->y - (outline->sides[1].end() - 1)->y) / 2);
  return {tread(k).second, k + 0.5};
}

bool Staircase::list_slopes(const Ranges<double>& read, std::vector<Slope>& /*all*/) const {
  std::vector<double> lower(windows.size());
  std::vector<double> upper(windows.size());
  interval(read, lower.data(), upper.data());
  return lower == upper;
}

}  // namespace hullproof
