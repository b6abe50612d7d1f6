#include "hullproof/exact/enclosure.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

namespace hullproof {

Rational decimal_power(long exponent) {
  Integer power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::labs(exponent));
  return exponent >= 0 ? Rational(power) : fraction(1, power);
}

long decimal_exponent(const Rational& value) {
  long exponent = static_cast<long>(mpz_sizeinbase(value.get_num_mpz_t(), 10)) -
                  static_cast<long>(mpz_sizeinbase(value.get_den_mpz_t(), 10)) + 1;
  while (decimal_power(exponent) > value) --exponent;
  return exponent;
}

Rational decimal_towards(Towards side, const Rational& value, int digits) {
  if (value == 0) return 0;
  if (value < 0)
    return -decimal_towards(side == Towards::below ? Towards::above : Towards::below, -value,
                            digits);
  const Rational place = decimal_power(decimal_exponent(value) + 1 - digits);
  const Rational below = Integer(value / place) * place;
  return side == Towards::below || below == value ? below : Rational(below + place);
}

Rational root_towards(Towards side, const Rational& square, int digits) {
  Rational root = fraction(sqrt(square.get_num()), sqrt(square.get_den()));
  if (root * root == square) return root;
  const Rational place = decimal_power((decimal_exponent(square) >> 1) + 1 - digits);
  const Integer places = sqrt(Integer(square / (place * place)));
  return (places + (side == Towards::above ? 1 : 0)) * place;
}

std::string bound_text(Towards side, const Rational& value) {
  return approximate(decimal_towards(side, value, 6));
}

std::optional<Rational> simple_fraction_near(double value) {
  // The convergents of the continued fraction.
  double numerator = 1;
  double denominator = 0;
  double older_numerator = 0;
  double older_denominator = 1;
  for (double rest = value; std::isfinite(rest); rest = 1 / (rest - std::floor(rest))) {
    const double whole = std::floor(rest);
    older_numerator = std::exchange(numerator, whole * numerator + older_numerator);
    older_denominator = std::exchange(denominator, whole * denominator + older_denominator);
    if (numerator * denominator > 1e8) break;
    if (std::abs(numerator / denominator - value) <= 1e-13 * value) {
      return fraction(numerator, denominator);
    }
  }
  return std::nullopt;
}

}  // namespace hullproof
