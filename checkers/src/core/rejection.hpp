// How the kernel words statements, and how it says no.
#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hullproof_check {

using Integer = mpz_class;
using Rational = mpq_class;

/// In lowest terms, which GMP needs for comparisons and does not ensure.
Rational fraction(const Integer& numerator, const Integer& denominator);
/// The number of bits in the magnitude; 1 for 0.
inline std::size_t bits_of(const Integer& value) { return mpz_sizeinbase(value.get_mpz_t(), 2); }
inline std::size_t bits_of(const Rational& value) {
  return bits_of(value.get_num()) + bits_of(value.get_den());
}
/// The product, counted towards the limit on work.
Rational times(const Rational& left, const Rational& right);
inline Rational positive_part(const Rational& t) { return t > 0 ? t : 0; }
/// x · 2^exponent.
inline Rational shifted(const Rational& x, long exponent) {
  return exponent >= 0 ? Rational(x << exponent) : Rational(x >> -exponent);
}
/// value · 2^exponent / divisor, rounded up.
Integer ceiling_of(Integer value, long exponent, const Integer& divisor = 1);
inline Integer ceiling_of(const Rational& value) {
  return ceiling_of(value.get_num(), 0, value.get_den());
}

enum class Round { down, nearest, up };
/// A short fraction or decimal as it is, and a long one by six digits after the word "about". A
/// bound is rounded outwards, so that it stays one.
std::string show(const Rational& value, Round side = Round::nearest);
/// In full, where rounding either way could make a statement false.
std::string show_exactly(const Rational& value);
/// Text from the file, quoted and escaped so that it cannot pass for the checker's own words.
std::string quote(std::string_view text);
/// A longer text is cut after this many bytes.
constexpr std::size_t longest_quote = 200;
/// "1 point", "2 points".
std::string counted(std::size_t count, const char* noun);

template <class... Parts>
std::string words(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// name(0), name(1), …, with commas; at most `most` of them.
template <class Name>
std::string listed(std::size_t count, std::size_t most, const Name& name) {
  std::string text;
  for (std::size_t k = 0; k < std::min(count, most); ++k) text += words(k > 0 ? ", " : "", name(k));
  return count > most ? words(text, " and ", count - most, " more") : text;
}

template <class... Parts>
[[noreturn]] void reject(const Parts&... reason) {
  throw std::runtime_error(words(reason...));
}

template <class... Parts>
void require(bool holds, const Parts&... reason) {
  if (!holds) reject(reason...);
}

enum class Is { below, at_most, equal_to, at_least, above };
bool holds(const Rational& left, Is relation, const Rational& right);
std::string failure(const Rational& left, Is relation, const Rational& right);

/// Rejects with `what` the left side is, and both sides.
template <class... Parts>
void require_that(const Rational& left, Is relation, const Rational& right, const Parts&... what) {
  if (!holds(left, relation, right)) reject(what..., ": ", failure(left, relation, right));
}

/// Runs `body`, and puts `place` in front of its rejection.
template <class Body>
auto within(const std::string& place, const Body& body) {
  try {
    return body();
  } catch (const std::runtime_error& error) {
    reject(place, ": ", error.what());
  }
}

}  // namespace hullproof_check
