#include "hullproof/exact/numeral.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

bool is_decimal_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_decimal_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_one_of(std::string_view& text, char first, char second) {
  if (text.empty() || (text[0] != first && text[0] != second)) return false;
  text.remove_prefix(1);
  return true;
}

bool take_minus(std::string_view& text) {
  const bool negative = text.starts_with('-');
  take_one_of(text, '+', '-');
  return negative;
}

/// All that follows a decimal's digits, as an exponent that saturates far above the limit.
std::optional<int> exponent_part(std::string_view text) {
  if (text.empty()) return 0;
  if (!take_one_of(text, 'e', 'E')) return std::nullopt;
  const bool negative = take_minus(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  int value = 0;
  for (const char digit : digits) value = std::min(10 * value + (digit - '0'), 1'000'000);
  return negative ? -value : value;
}

struct NumeralParts {
  bool negative = false;
  std::string_view whole;
  std::string_view decimals;
  std::string_view denominator = "1";
  int exponent = 0;
};

std::optional<NumeralParts> numeral_parts(std::string_view text) {
  NumeralParts parts;
  parts.negative = take_minus(text);
  parts.whole = take_digits(text);
  if (!parts.whole.empty() && take_one_of(text, '/', '/')) {
    parts.denominator = take_digits(text);
    const bool positive = parts.denominator.find_first_not_of('0') != std::string_view::npos;
    return positive && text.empty() ? std::optional(parts) : std::nullopt;
  }
  if (take_one_of(text, '.', '.')) parts.decimals = take_digits(text);
  const std::optional<int> exponent = exponent_part(text);
  if (!exponent || (parts.whole.empty() && parts.decimals.empty())) return std::nullopt;
  parts.exponent = *exponent;
  return parts;
}

/// Appends digits to `value`, which may wrap round; the caller counts them.
inline const char* append_digits(const char* next, const char* end, std::uint64_t& value) {
  for (; next != end && is_decimal_digit(*next); ++next) value = 10 * value + (*next - '0');
  return next;
}

}  // namespace

bool parse_short_decimal(std::string_view text, char decimal_mark, ShortNumber& number) {
  if (text.empty() || text.size() > 64) return false;
  const char* end = text.data() + text.size();
  const bool negative = text[0] == '-';
  const char* first = text.data() + (negative || text[0] == '+' ? 1 : 0);
  std::uint64_t magnitude = 0;
  const char* next = append_digits(first, end, magnitude);
  std::ptrdiff_t digits = next - first;
  int exponent = 0;
  if (next != end && *next == decimal_mark) {
    const char* decimals = next + 1;
    next = append_digits(decimals, end, magnitude);
    exponent = static_cast<int>(decimals - next);
    digits -= exponent;
  }
  if (digits == 0) return false;
  for (; digits > 19; ++first) {
    if (*first != '0' && *first != decimal_mark) return false;
    if (*first == '0') --digits;
  }
  if (next != end) {
    const std::optional<int> written = exponent_part({next, end});
    if (!written || std::abs(*written) > ShortNumber::max_exponent - 100) return false;
    exponent += *written;
  }
  if (magnitude == 0) exponent = 0;
  for (; exponent < 0 && magnitude % 10 == 0; ++exponent) magnitude /= 10;
  number = {magnitude, exponent, negative};
  return true;
}

ShortNumber short_binary(double value) {
  if (value == 0) return {};
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const int biased = static_cast<int>(bits >> 52 & 0x7ff);
  constexpr std::uint64_t hidden_bit = 1ULL << 52;
  const std::uint64_t magnitude = (bits & (hidden_bit - 1)) | (biased == 0 ? 0 : hidden_bit);
  const int zeros = std::countr_zero(magnitude);
  return {magnitude >> zeros, std::max(biased, 1) - 1075 + zeros, value < 0};
}

bool is_numeral(std::string_view text) { return numeral_parts(text).has_value(); }

std::optional<Rational> parse_number(std::string_view text) {
  const std::optional<NumeralParts> parts = numeral_parts(text);
  if (!parts) return std::nullopt;
  if (text.size() > max_numeral_length) {
    throw InputError(fmt::format("a number of {} characters is past the limit of {}", text.size(),
                                 max_numeral_length));
  }
  if (std::abs(parts->exponent) > max_decimal_exponent) {
    throw InputError(
        fmt::format("the exponent of {:.40} is past the limit of {}", text, max_decimal_exponent));
  }
  const Integer numerator(std::string(parts->whole).append(parts->decimals), 10);
  const Integer denominator(std::string(parts->denominator), 10);
  const long exponent = parts->exponent - static_cast<long>(parts->decimals.size());
  return fraction(numerator, parts->negative ? -denominator : denominator) *
         decimal_power(exponent);
}

Rational require_number(std::string_view text, std::string_view what) {
  if (std::optional<Rational> value = parse_number(text)) return std::move(*value);
  throw InputError(fmt::format("{}: {:?} is not a number such as 2, 0.25, 1e-3 or 3/7", what,
                               text.substr(0, 40)));
}

std::string decimal_or_fraction(const Rational& value) {
  const std::size_t twos = mpz_scan1(value.get_den_mpz_t(), 0);
  Integer rest = value.get_den() >> twos;
  const std::size_t fives = mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), Integer(5).get_mpz_t());
  const std::size_t places = std::max(twos, fives);
  if (rest != 1 || places == 0) return to_string(value);
  const Integer digits(abs(value) * decimal_power(places));
  std::string text = fmt::format("{:0>{}}", digits.get_str(), places + 1);
  text.insert(text.end() - places, '.');
  return value < 0 ? '-' + text : text;
}

}  // namespace hullproof
