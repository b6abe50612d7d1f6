#include "hullproof/exact/precision.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

const char* precision_name(Precision precision) {
  return precision == Precision::float32 ? "float32" : "float64";
}

Precision precision_named(std::string_view name) {
  if (name == "float32") return Precision::float32;
  if (name == "float64") return Precision::float64;
  throw InputError("the precision is float32 or float64, not '" + std::string(name) + "'");
}

int significant_bits(Precision precision) { return precision == Precision::float32 ? 24 : 53; }

int largest_exponent(Precision precision) { return precision == Precision::float32 ? 127 : 1023; }

std::optional<double> rounded(const Rational& value, Precision precision) {
  return rounded(value, {significant_bits(precision), largest_exponent(precision)});
}

std::optional<double> rounded(const Rational& value, FloatFormat format) {
  if (value == 0) return 0.0;
  const Rational magnitude = abs(value);
  long top = binary_exponent(value);
  if (magnitude < power_of_two(top)) --top;
  const long most = format.largest_exponent;
  const long last_place = std::max(top, 1 - most) + 1 - format.significant_bits;
  const Rational places = magnitude * power_of_two(-last_place);
  Integer nearest = nearest_integer(places);
  if (places.get_den() == 2 && mpz_odd_p(nearest.get_mpz_t())) --nearest;
  if (static_cast<long>(bit_length(nearest)) + last_place > most + 1) return std::nullopt;
  return sgn(value) * std::ldexp(nearest.get_d(), static_cast<int>(last_place));
}

Vector nearest_floats(Vector values, Precision precision) {
  for (Rational& value : values) {
    if (const std::optional<double> near = rounded(value, precision)) value = *near;
  }
  return values;
}

bool is_representable(const Rational& value, Precision precision) {
  if (value == 0) return true;
  if (mpz_popcount(value.get_den_mpz_t()) != 1) return false;
  const long shift = static_cast<long>(bit_length(value.get_den())) - 1;
  const long top = static_cast<long>(bit_length(value.get_num())) - 1 - shift;
  const long bottom = static_cast<long>(mpz_scan1(value.get_num_mpz_t(), 0)) - shift;
  const long most = largest_exponent(precision);
  return top <= most && bottom > std::max(top, 1 - most) - significant_bits(precision);
}

}  // namespace hullproof
