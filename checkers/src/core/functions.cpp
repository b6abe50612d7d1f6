#include "functions.hpp"

#include <vector>

namespace hullproof_check {
namespace {

/// Σ cₖ xᵏ for |x| ≤ 1/2, where 1 = c₀ ≥ c₁ ≥ … > 0. It works in fixed point.
template <class Real>
class PowerSeries {
 public:
  /// divisor(k) is c₍ₖ₋₁₎/cₖ.
  explicit PowerSeries(Rational (*divisor)(int)) {
    Rational c = Rational(1) << point;
    for (int k = 1; c >= Rational(1) << (k - 1); c /= divisor(k++)) {
      const Integer whole(c);
      if constexpr (std::is_same_v<Int, Integer>) {
        coefficients_.push_back(whole);
      } else {
        coefficients_.push_back(to_machine(whole));
      }
    }
  }

  /// Each step errs by under 2 units and halves the earlier errors, which makes 4. The terms that
  /// are left out add up to under 2. The slope is at most Σ k/2ᵏ⁻¹ = 4.
  Real at(const Real& argument) const {
    require(argument.is_zero() || argument.top() < 0, "an enclosure is too wide");
    const Real x = argument.in_units(-point);
    const Int reach = (Int(1) << (point - 1)) - x.radius();
    require(-reach <= x.middle() && x.middle() <= reach, "an enclosure is too wide");
    if (x.is_zero()) return 1;
    Int sum = 0;
    for (auto c = coefficients_.rbegin(); c != coefficients_.rend(); ++c) {
      sum *= x.middle();
      sum >>= point;
      sum += *c;
    }
    return {sum, 6 + 4 * x.radius(), -point};
  }

 private:
  using Int = typename Real::Whole;
  static constexpr long point = Real::digits;

  std::vector<Int> coefficients_;
};

/// z + z³/3 + z⁵/5 + … is artanh z, and with alternating signs arctan z. Here |z| ≤ 0.35.
template <class Real>
Real odd_powers(const Real& z, bool alternating) {
  static const PowerSeries<Real> series([](int k) { return fraction(4 * (2 * k + 1), 2 * k - 1); });
  const Real x = (z * z).doubled(2);
  return z * series.at(alternating ? -x : x);
}

/// A constant is worked out in long balls, so that a short one has all its digits.
template <class Real>
Real constant_from(const LongBall& value) {
  if constexpr (std::is_same_v<Real, LongBall>) {
    return value;
  } else {
    return short_ball(value);
  }
}

template <class Real>
const Real& log_of_two() {
  static const Real value = constant_from<Real>(odd_powers(LongBall(3).inverse(), false) * 2);
  return value;
}

/// t = n · period + the result, whose magnitude is at most about half of the period.
template <class Real>
Real reduced(const Real& t, const Real& period, typename Real::Whole& n) {
  n = Functions<Real>::whole_below((t / period + Real(1, 0, -1)).centre());
  return t - Real(n, 0, 0) * period;
}

long as_long(const Integer& value) { return value.get_si(); }
long as_long(Int128 value) { return static_cast<long>(value); }

}  // namespace

template <class Real>
typename Real::Whole Functions<Real>::whole_below(const Real& t) {
  const typename Real::Whole end = t.middle() - t.radius();
  if (t.exponent() >= 0) return t.is_zero() ? end : typename Real::Whole(end << t.exponent());
  return end >> std::min(-t.exponent(), 2 * Real::digits);
}

// By Machin's formula.
template <class Real>
const Real& Functions<Real>::pi() {
  static const Real value = constant_from<Real>(odd_powers(LongBall(5).inverse(), true) * 16 -
                                                odd_powers(LongBall(239).inverse(), true) * 4);
  return value;
}

template <class Real>
const Real& Functions<Real>::root_of_two() {
  static const Real value = constant_from<Real>(Functions<LongBall>::sqrt(2));
  return value;
}

// For t > 0, t · tanh(t/2) rises, and is above 2 just where (t − 2) eᵗ > t + 2.
template <class Real>
const Real& Functions<Real>::silu_inflection() {
  static const Real value = [] {
    LongBall below = 2;
    LongBall above = 3;
    for (int halvings = 0; halvings < 128; ++halvings) {
      const LongBall t = (below + above).doubled(-1).centre();
      const int side = ((t - 2) * Functions<LongBall>::exp(t) - t - 2).sign();
      if (side != 0) (side > 0 ? above : below) = t;
    }
    return constant_from<Real>(span_of(below, above));
  }();
  return value;
}

template <class Real>
Real Functions<Real>::exp(const Real& t) {
  static const PowerSeries<Real> series([](int k) { return Rational(k); });
  if ((t + 1000).sign() < 0) return {1, 1, -1001};
  require(t.top() < 14 || t.is_zero(), "an enclosure is too wide");
  typename Real::Whole n;
  const Real rest = reduced(t, log_of_two<Real>(), n);
  return series.at(rest).doubled(as_long(n));
}

// With t = 2ⁿ m, log m = 2 artanh((m − 1)/(m + 1)).
template <class Real>
Real Functions<Real>::log(const Real& t) {
  require(t.sign() > 0, "the argument of a logarithm may not be positive");
  const Real m = t.doubled(-t.top());
  return Real(t.top(), 0, 0) * log_of_two<Real>() + odd_powers((m - 1) / (m + 1), false).doubled(1);
}

// The root lies between any s > 0 and t/s.
template <class Real>
Real Functions<Real>::sqrt(const Real& t) {
  if (t.is_zero()) return t;
  require(t.sign() > 0, "the argument of a root may be negative");
  using Int = typename Real::Whole;
  const long half = (t.top() >> 1) - Real::digits + 1;
  const Int square = t.in_units(2 * half).middle();
  Int root = Int(1) << Real::digits;
  for (Int next; (next = (root + square / root) >> 1) < root;) root = next;
  const Real s = Real(root, 0, half).centre();
  return (s * s - t).is_zero() ? s : span_of(s, t / s);
}

template <class Real>
std::pair<Real, Real> Functions<Real>::sin_and_cos(const Real& t) {
  static const PowerSeries<Real> odd([](int k) { return Rational(k * (2 * k + 1)); });
  static const PowerSeries<Real> even([](int k) { return Rational(k * (2 * k - 1)); });
  require(t.is_zero() || is_moderate(t.doubled(-1)), "an enclosure is too wide");
  typename Real::Whole n;
  const Real rest = reduced(t, pi().doubled(-1), n);
  const Real x = -(rest * rest).doubled(-1);
  std::pair<Real, Real> waves = {rest * odd.at(x), even.at(x)};
  for (long turns = as_long(typename Real::Whole(n & 3)); turns > 0; --turns)
    waves = {waves.second, -waves.first};
  return waves;
}

// Φ(t) = 1/2 + φ(t) · (t + t³/3 + t⁵/(3 · 5) + …). Past 1, Φ is within φ of 1.
template <class Real>
std::pair<Real, Real> Functions<Real>::normal(const Real& t) {
  constexpr int far = 7 * Real::digits / 5;
  static const Real peak =
      constant_from<Real>(Functions<LongBall>::sqrt(Functions<LongBall>::pi() * 2).inverse());
  static const std::vector<Real> inverses = [] {
    std::vector<Real> all;
    for (int k = 0; k < 4 * far; ++k) all.push_back(Real(2 * k + 3).inverse());
    return all;
  }();
  const Real square = t * t;
  const Real density = peak * exp(-square.doubled(-1));
  if ((square - far).sign() > 0) return {Real(t.sign() > 0 ? 1 : 0).widened(density), density};
  // From this term on, each is at most half of the one before.
  const std::size_t falling = as_long(typename Real::Whole(-whole_below(-square)));
  Real term = t;
  Real sum = t;
  for (std::size_t k = 0; k < falling || term.top() > sum.top() - Real::digits; ++k) {
    if (term.is_zero()) break;
    term = term * square * inverses.at(k);
    sum = sum + term;
  }
  return {Real(1, 0, -1) + density * sum.widened(term), density};
}

template struct Functions<ShortBall>;
template struct Functions<LongBall>;

}  // namespace hullproof_check
