#include "rejection.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <nlohmann/json.hpp>

#include "resources.hpp"

namespace hullproof_check {
namespace {

bool is_short(const Rational& value) {
  return mpz_sizeinbase(value.get_num_mpz_t(), 10) + mpz_sizeinbase(value.get_den_mpz_t(), 10) < 32;
}

/// The decimal of six significant digits on that side of the value.
mpf_class six_digits(const Rational& value, Round side) {
  if (side == Round::nearest || value == 0) return {value, 64};
  mp_exp_t exponent = 0;
  mpf_class(value, 128).get_str(exponent, 10, 30);
  Integer power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(exponent - 6));
  const Rational step = exponent < 6 ? fraction(1, power) : Rational(power);
  const Rational steps = value / step;
  const Integer whole =
      side == Round::up ? ceiling_of(steps) : Integer(-ceiling_of(Rational(-steps)));
  return {Rational(whole * step), 64};
}

/// Whether a character, in UTF-8, is one of the letters that are printed as they are. Whatever is
/// invisible, combines with its neighbour or turns the line round is not among them.
bool is_plain_letter(std::string_view letter) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> ranges = {{
      {"\u00C0", "\u017E"},  // Latin
      {"\u0391", "\u03C9"},  // Greek
      {"\u0400", "\u045F"},  // Cyrillic
      {"\u1EA0", "\u1EF9"},  // Vietnamese
      {"\u3041", "\u3096"},  // Hiragana
      {"\u30A1", "\u30FC"},  // Katakana
      {"\u4E00", "\u9FFF"},  // Chinese
      {"\uAC00", "\uD7A3"},  // Korean
  }};
  return std::ranges::any_of(ranges, [&](const auto& range) {
    return letter.size() == range.first.size() && range.first <= letter && letter <= range.second;
  });
}

}  // namespace

Rational fraction(const Integer& numerator, const Integer& denominator) {
  Rational value(numerator, denominator);
  value.canonicalize();
  return value;
}

Integer ceiling_of(Integer value, long exponent, const Integer& divisor) {
  if (exponent > 0) value <<= exponent;
  if (exponent < 0) mpz_cdiv_q_2exp(value.get_mpz_t(), value.get_mpz_t(), -exponent);
  if (divisor != 1) mpz_cdiv_q(value.get_mpz_t(), value.get_mpz_t(), divisor.get_mpz_t());
  return value;
}

Rational times(const Rational& left, const Rational& right) {
  spend(256 + dot_steps(16, bits_of(left), bits_of(left) + bits_of(right)));
  return left * right;
}

std::string show(const Rational& value, Round side) {
  std::string about = words("about ", std::setprecision(6), six_digits(value, side));
  if (!is_short(value)) return about;
  if (value.get_den() < 1000) return value.get_str();
  // With 12 digits, rounding gives the decimal itself if a power of ten makes it such an integer.
  Rational digits = abs(value);
  while (digits.get_den() != 1 && digits < 1e12) digits *= 10;
  if (digits >= 1e12) return value.get_str() + " (" + about + ")";
  return words(std::setprecision(12), mpf_class(value, 128));
}

std::string show_exactly(const Rational& value) {
  return is_short(value) ? show(value) : value.get_str();
}

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  std::size_t start = 0;
  for (std::size_t end = 0; start < std::min(text.size(), longest_quote); start = end) {
    ++end;
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    const std::string_view letter = text.substr(start, end - start);
    const std::string json = nlohmann::json(letter).dump(-1, ' ', !is_plain_letter(letter),
                                                         nlohmann::json::error_handler_t::replace);
    quoted += json.substr(1, json.size() - 2);
  }
  return quoted + (start < text.size() ? "\"..." : "\"");
}

std::string counted(std::size_t count, const char* noun) {
  return words(count, ' ', noun, count == 1 ? "" : "s");
}

bool holds(const Rational& left, Is relation, const Rational& right) {
  spend(dot_steps(4, bits_of(left), bits_of(right)));
  const int order = cmp(left, right);
  const std::array truth = {(order < 0), order <= 0, order == 0, order >= 0, (order > 0)};
  return truth[static_cast<int>(relation)];
}

std::string failure(const Rational& left, Is relation, const Rational& right) {
  constexpr std::array signs = {" < ", " <= ", " = ", " >= ", " > "};
  std::string text = show(left) + signs[static_cast<int>(relation)] + show(right) + " is false";
  if (is_short(left) && is_short(right)) return text;
  return text + "; the difference is " + show(left - right);
}

}  // namespace hullproof_check
