// Small steps on exact numbers that many searches take.
#pragma once

#include <algorithm>
#include <cmath>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// An e with 2^(e − 1) < |value| < 2^(e + 1), unless the value is 0.
inline long binary_exponent(const Rational& value) {
  return static_cast<long>(bit_length(value.get_num())) -
         static_cast<long>(bit_length(value.get_den()));
}

inline Rational nearest_multiple(const Rational& value, const Rational& step) {
  return nearest_integer(value / step) * step;
}

inline Integer sum_of_squares(const IntegerVector& values) {
  Integer sum = 0;
  for (const Integer& value : values) sum += value * value;
  return sum;
}

/// The value in a machine integer of up to 128 bits, which wraps round if it is too short.
template <class Word>
Word low_word(const Integer& value) {
  const __uint128_t magnitude =
      (__uint128_t{mpz_getlimbn(value.get_mpz_t(), 1)} << 64) | mpz_getlimbn(value.get_mpz_t(), 0);
  return static_cast<Word>(value < 0 ? -magnitude : magnitude);
}

/// About value / 2^exponent, also where the value itself is past the range of doubles.
inline double scaled_double(const Integer& value, long exponent) {
  long own = 0;
  const double mantissa = mpz_get_d_2exp(&own, value.get_mpz_t());
  return std::scalbln(mantissa, own - exponent);
}

/// About numerator / denominator, also where either is past the range of doubles.
inline double quotient_double(const Integer& numerator, const Integer& denominator) {
  long top = 0;
  long bottom = 0;
  const double ratio = mpz_get_d_2exp(&top, numerator.get_mpz_t()) /
                       mpz_get_d_2exp(&bottom, denominator.get_mpz_t());
  return std::scalbln(ratio, top - bottom);
}

/// For a search in doubles, where values past 10¹⁰⁰ would overflow in any case.
inline double clamped_double(const Rational& value) {
  return std::clamp<Rational>(value, -1e100, 1e100).get_d();
}

}  // namespace hullproof
