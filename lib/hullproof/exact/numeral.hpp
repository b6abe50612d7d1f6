// Numbers as people type them, read exactly: 0.1 is 1/10, and 3/7 is a number too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hullproof/exact/number.hpp"

namespace hullproof {

constexpr std::size_t max_numeral_length = 5000;
constexpr int max_decimal_exponent = 5000;

/// ±magnitude · radix^exponent, where the radix is 10 for text and 2 for floats. It holds nearly
/// every number of a real file without an allocation.
struct ShortNumber {
  static constexpr int max_exponent = 1100;

  std::uint64_t magnitude = 0;
  int exponent = 0;
  bool negative = false;
};

/// Reads a decimal of at most 19 significant digits. False for any other text, number or not.
bool parse_short_decimal(std::string_view text, char decimal_mark, ShortNumber& number);
/// A finite double with radix 2.
ShortNumber short_binary(double value);

/// An integer, a decimal with an optional exponent, or a fraction of integers. Gives nothing for
/// other text, and throws InputError for a number past the limits above.
std::optional<Rational> parse_number(std::string_view text);
/// The same, with an InputError that names `what` for text that is no number.
Rational require_number(std::string_view text, std::string_view what);
/// Whether the text has the form of a number, of any size.
bool is_numeral(std::string_view text);

/// Exact text: a decimal where one exists, and else a fraction.
std::string decimal_or_fraction(const Rational& value);

}  // namespace hullproof
