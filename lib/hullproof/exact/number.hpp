#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <string>
#include <vector>

namespace hullproof {

using Integer = mpz_class;
using Rational = mpq_class;
using IntegerVector = std::vector<Integer>;
using Vector = std::vector<Rational>;
using Int128 = __int128;

/// A vector as integers over one positive denominator.
struct ScaledVector {
  IntegerVector numerators;
  Integer denominator = 1;
};

/// numerator / denominator in lowest terms, which GMP's own constructor does not ensure.
Rational fraction(const Integer& numerator, const Integer& denominator);
Rational power_of_two(long exponent);
Integer floor_of(const Rational& value);
Integer ceiling_of(const Rational& value);
Integer nearest_integer(const Rational& value);
/// The same for a fraction that need not be in lowest terms. Its denominator is positive.
Integer nearest_quotient(const Integer& numerator, const Integer& denominator);
Integer to_integer(Int128 value);
/// The number of bits in the magnitude; 0 for 0.
std::size_t bit_length(const Integer& value);

ScaledVector over_common_denominator(const Vector& values);
/// Divides by the greatest common divisor.
void make_primitive(IntegerVector& values);
Rational dot(const Vector& left, const Vector& right);
Rational squared_distance(const Vector& left, const Vector& right);

/// Exact text: "3" or "5/2".
std::string to_string(const Rational& value);
/// Six significant digits, at any magnitude.
std::string approximate(const Rational& value);
/// For people: a short fraction as it is, a longer one with its decimal, a huge one as a decimal.
std::string describe(const Rational& value);

}  // namespace hullproof
