#include "rejection.hpp"

#include <array>
#include <iomanip>
#include <nlohmann/json.hpp>

namespace hullproof_check {
namespace {

bool is_short(const Rational& value) {
  return mpz_sizeinbase(value.get_num_mpz_t(), 10) + mpz_sizeinbase(value.get_den_mpz_t(), 10) < 32;
}

}  // namespace

Rational fraction(const Integer& numerator, const Integer& denominator) {
  Rational value(numerator, denominator);
  value.canonicalize();
  return value;
}

std::string show(const Rational& value) {
  std::string about = words("about ", std::setprecision(6), mpf_class(value, 64));
  if (!is_short(value)) return about;
  if (value.get_den() < 1000) return value.get_str();
  // With 12 digits, rounding gives the decimal itself if a power of ten makes it such an integer.
  Rational digits = abs(value);
  while (digits.get_den() != 1 && digits < 1e12) digits *= 10;
  if (digits >= 1e12) return value.get_str() + " (" + about + ")";
  return words(std::setprecision(12), mpf_class(value, 128));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 200;
  return nlohmann::json(text.substr(0, longest))
             .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
         (text.size() > longest ? "..." : "");
}

std::string counted(std::size_t count, const char* noun) {
  return words(count, ' ', noun, count == 1 ? "" : "s");
}

bool holds(const Rational& left, Is relation, const Rational& right) {
  const int order = cmp(left, right);
  const std::array truth = {order<0, order <= 0, order == 0, order >= 0, order> 0};
  return truth[static_cast<int>(relation)];
}

std::string failure(const Rational& left, Is relation, const Rational& right) {
  constexpr std::array signs = {" < ", " <= ", " = ", " >= ", " > "};
  std::string text = show(left) + signs[static_cast<int>(relation)] + show(right) + " is false";
  if (is_short(left) && is_short(right)) return text;
  return text + "; the difference is " + show(left - right);
}

}  // namespace hullproof_check
