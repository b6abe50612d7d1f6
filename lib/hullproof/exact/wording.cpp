#include "hullproof/exact/wording.hpp"

#include <fmt/format.h>

namespace hullproof {

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bound_words(Towards side, const Rational& value) {
  if (to_string(value).size() <= 5) return to_string(value);
  if (value > 0) return bound_text(side, value);
  return '-' + bound_text(side == Towards::below ? Towards::above : Towards::below, -value);
}

std::string range_words(const Rational& lower, const Rational& upper) {
  if (const std::string value = describe(lower); lower == upper) {
    return value.starts_with("about") ? value : "exactly " + value;
  }
  return fmt::format("from {} to {}", bound_words(Towards::below, lower),
                     bound_words(Towards::above, upper));
}

}  // namespace hullproof
