#include "hullproof/model/operations/curve_table.hpp"

#include <mpfr.h>

#include <cmath>
#include <numbers>

namespace hullproof {
namespace {

using Tangent = CurveDefinition::Tangent;
using Domain = CurveDefinition::Domain;

/// What is below 2⁻⁴⁰⁰ comes back as 0, so that no fraction has a huge denominator.
template <int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
Rational by_mpfr(const Rational& t) {
  MPFR_DECL_INIT(value, 126);
  mpfr_set_q(value, t.get_mpq_t(), MPFR_RNDN);
  function(value, value, MPFR_RNDN);
  Rational result;
  if (mpfr_regular_p(value) && mpfr_get_exp(value) > -400) mpfr_get_q(result.get_mpq_t(), value);
  return result;
}

int mpfr_reciprocal(mpfr_ptr value, mpfr_srcptr t, mpfr_rnd_t side) {
  return mpfr_ui_div(value, 1, t, side);
}

/// log(1 + e^−|t|)
int mpfr_softplus_excess(mpfr_ptr value, mpfr_srcptr t, mpfr_rnd_t side) {
  mpfr_setsign(value, t, 1, side);
  mpfr_exp(value, value, side);
  return mpfr_log1p(value, value, side);
}

Rational precise_sigmoid(const Rational& t) { return (1 + by_mpfr<mpfr_tanh>(t / 2)) / 2; }

Rational precise_gelu(const Rational& t) {
  static const Rational root = by_mpfr<mpfr_sqrt>(Rational(1, 2));
  // MPFR is slow where erf is 1 to all of its digits.
  if (abs(t) > 14) return t > 0 ? t : 0;
  return t * (1 + by_mpfr<mpfr_erf>(t * root)) / 2;
}

Tangent sigmoid_at(double t) {
  const double e = std::exp(-std::abs(t));
  const double larger = 1 / (1 + e);
  return {t < 0 ? e * larger : larger, e * larger * larger};
}

Tangent gelu_at(double t) {
  using namespace std::numbers;
  const double share = std::erfc(-t / sqrt2) / 2;
  return {t * share, share + t * std::exp(-t * t / 2) * (inv_sqrtpi / sqrt2)};
}

double convex(double /*t*/) { return 1; }
double concave(double /*t*/) { return -1; }
double convex_above_zero(double t) { return t; }
double convex_below_zero(double t) { return -t; }

constexpr double silu_inflection = 2.3993572805154675;

/// In the order of Curve::Function.
const std::vector<CurveDefinition>& definitions() {
  using std::numbers::sqrt2;
  // clang-format off
  static const std::vector<CurveDefinition> all = {
      {.name = "exp",
       .at = [](double t) { const double e = std::exp(t); return Tangent{e, e}; },
       .bend = convex, .precisely = by_mpfr<mpfr_exp>,
       .domain = Domain::moderate, .is_never_negative = true,
       .never_falls = true},
      {.name = "log",
       .at = [](double t) { return Tangent{std::log(t), 1 / t}; },
       .bend = concave, .precisely = by_mpfr<mpfr_log>, .domain = Domain::positive},
      {.name = "sqrt",
       .at = [](double t) { return Tangent{std::sqrt(t), 0.5 / std::sqrt(t)}; },
       .bend = concave, .precisely = by_mpfr<mpfr_sqrt>,
       .domain = Domain::not_negative, .is_never_negative = true},
      {.name = "reciprocal",
       .at = [](double t) { return Tangent{1 / t, -1 / (t * t)}; },
       .bend = convex_above_zero, .precisely = by_mpfr<mpfr_reciprocal>,
       .domain = Domain::not_zero},
      {.name = "square",
       .at = [](double t) { return Tangent{t * t, 2 * t}; },
       .bend = convex, .precisely = [](const Rational& t) -> Rational { return t * t; },
       .is_never_negative = true},
      {.name = "cube",
       .at = [](double t) { return Tangent{t * t * t, 3 * t * t}; },
       .bend = convex_above_zero,
       .precisely = [](const Rational& t) -> Rational { return t * t * t; }, .inflections = {0}},
      {.name = "sin",
       .at = [](double t) { return Tangent{std::sin(t), std::cos(t)}; },
       .bend = [](double t) { return -std::sin(t); }, .precisely = by_mpfr<mpfr_sin>,
       .steepest = 100, .inflections = {0}, .is_wave = true},
      {.name = "cos",
       .at = [](double t) { return Tangent{std::cos(t), -std::sin(t)}; },
       .bend = [](double t) { return -std::cos(t); }, .precisely = by_mpfr<mpfr_cos>,
       .steepest = 100, .inflections = {std::numbers::pi / 2}, .is_wave = true},
      {.name = "sigmoid", .at = sigmoid_at, .bend = convex_below_zero, .precisely = precise_sigmoid,
       .steepest = 25, .is_never_negative = true, .inflections = {0},
       .never_falls = true},
      {.name = "tanh",
       .at = [](double t) {
         const auto [value, slope] = sigmoid_at(2 * t);
         return Tangent{2 * value - 1, 4 * slope};
       },
       .bend = convex_below_zero, .precisely = by_mpfr<mpfr_tanh>,
       .steepest = 100, .inflections = {0},
       .never_falls = true},
      {.name = "erf",
       .at = [](double t) {
         return Tangent{std::erf(t), 2 * std::numbers::inv_sqrtpi * std::exp(-t * t)};
       },
       .bend = convex_below_zero, .precisely = by_mpfr<mpfr_erf>,
       .steepest = 113, .inflections = {0},
       .never_falls = true},
      {.name = "softplus",
       .at = [](double t) {
         const double e = std::exp(-std::abs(t));
         return Tangent{std::max(t, 0.0) + std::log1p(e), (t < 0 ? e : 1) / (1 + e)};
       },
       .bend = convex,
       .precisely = [](const Rational& t) -> Rational {
         return std::max<Rational>(t, 0) + by_mpfr<mpfr_softplus_excess>(t);
       },
       .steepest = 100, .is_never_negative = true,
       .never_falls = true},
      {.name = "elu",
       .at = [](double t) {
         const double e = t > 0 ? 1 : std::exp(t);
         return Tangent{t > 0 ? t : e - 1, e};
       },
       .bend = convex,
       .precisely = [](const Rational& t) { return t > 0 ? t : by_mpfr<mpfr_expm1>(t); },
       .steepest = 100,
       .never_falls = true},
      {.name = "silu",
       .at = [](double t) {
         const auto [value, slope] = sigmoid_at(t);
         return Tangent{t * value, value + t * slope};
       },
       .bend = [](double t) { return silu_inflection - std::abs(t); },
       .precisely = [](const Rational& t) -> Rational { return t * precise_sigmoid(t); },
       .steepest = 110, .inflections = {-silu_inflection, silu_inflection}},
      {.name = "gelu", .at = gelu_at, .bend = [](double t) { return 2 - t * t; },
       .precisely = precise_gelu, .steepest = 113, .inflections = {-sqrt2, sqrt2}},
  };
  // clang-format on
  return all;
}

}  // namespace

const CurveDefinition& definition_of(Curve::Function function) {
  return definitions()[static_cast<std::size_t>(function)];
}

Curve::Function curve_named(std::string_view name) {
  const auto found = std::ranges::find(definitions(), name, &CurveDefinition::name);
  if (found == definitions().end()) throw InputError("no curve has this name");
  return static_cast<Curve::Function>(found - definitions().begin());
}

double CurveDefinition::arc_end(double t, double limit) const {
  using std::numbers::pi;
  if (is_wave) {
    double next = inflections[0] + pi * std::ceil((t - inflections[0]) / pi);
    if (next <= t) next += pi;
    return next > t ? std::min(next, limit) : limit;
  }
  const auto next = std::ranges::upper_bound(inflections, t);
  return next == inflections.end() ? limit : std::min(*next, limit);
}

std::pair<double, double> CurveDefinition::slopes_between(double lower, double upper) const {
  if (has_many_waves(lower, upper)) return {-1, 1};
  double least = at(lower).slope;
  double most = least;
  for (double t = lower; t < upper;) {
    const double slope = at(t = arc_end(t, upper)).slope;
    least = std::min(least, slope);
    most = std::max(most, slope);
  }
  return {least, most};
}

}  // namespace hullproof
