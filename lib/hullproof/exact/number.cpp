#include "hullproof/exact/number.hpp"

#include <array>
#include <cstdint>

namespace hullproof {

Rational fraction(const Integer& numerator, const Integer& denominator) {
  Rational value(numerator, denominator);
  value.canonicalize();
  return value;
}

Rational power_of_two(long exponent) {
  const Rational one = 1;
  return exponent >= 0 ? Rational(one << exponent) : Rational(one >> -exponent);
}

Integer floor_of(const Rational& value) {
  Integer whole;
  mpz_fdiv_q(whole.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return whole;
}

Integer ceiling_of(const Rational& value) { return -floor_of(-value); }

Integer nearest_integer(const Rational& value) {
  return nearest_quotient(value.get_num(), value.get_den());
}

Integer nearest_quotient(const Integer& numerator, const Integer& denominator) {
  Integer result = 2 * numerator + denominator;
  mpz_fdiv_q(result.get_mpz_t(), result.get_mpz_t(), denominator.get_mpz_t());
  return result >> 1;
}

Integer to_integer(Int128 value) {
  if (value == static_cast<std::int64_t>(value)) return static_cast<std::int64_t>(value);
  return (Integer(static_cast<std::int64_t>(value >> 64)) << 64) +
         static_cast<std::uint64_t>(value);
}

std::size_t bit_length(const Integer& value) {
  return value == 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2);
}

ScaledVector over_common_denominator(const Vector& values) {
  ScaledVector result;
  for (const Rational& value : values) {
    if (!mpz_divisible_p(result.denominator.get_mpz_t(), value.get_den_mpz_t())) {
      result.denominator = lcm(result.denominator, value.get_den());
    }
  }
  result.numerators.reserve(values.size());
  for (const Rational& value : values) {
    result.numerators.emplace_back(value.get_num() * (result.denominator / value.get_den()));
  }
  return result;
}

void make_primitive(IntegerVector& values) {
  Integer divisor = 0;
  for (const Integer& value : values) {
    divisor = gcd(divisor, value);
    if (divisor == 1) return;
  }
  if (divisor == 0) return;
  for (Integer& value : values) value /= divisor;
}

Rational dot(const Vector& left, const Vector& right) {
  Rational sum = 0;
  for (std::size_t i = 0; i < left.size(); ++i) sum += left[i] * right[i];
  return sum;
}

Rational squared_distance(const Vector& left, const Vector& right) {
  Rational sum = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const Rational difference = left[i] - right[i];
    sum += difference * difference;
  }
  return sum;
}

std::string to_string(const Rational& value) { return value.get_str(); }

std::string approximate(const Rational& value) {
  std::array<char, 48> text{};
  gmp_snprintf(text.data(), text.size(), "%.6Fg", mpf_class(value, 64).get_mpf_t());
  return text.data();
}

std::string describe(const Rational& value) {
  std::string exact = to_string(value);
  if (exact.size() > 40) return "about " + approximate(value);
  if (exact.size() <= 5 || value.get_den() == 1) return exact;
  return exact + " (" + approximate(value) + ")";
}

}  // namespace hullproof
