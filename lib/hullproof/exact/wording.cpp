#include "hullproof/exact/wording.hpp"

#include <fmt/format.h>

namespace hullproof {

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string bound_words(Towards side, const Rational& value) {
  return to_string(value).size() <= 5 ? to_string(value) : bound_text(side, value);
}

std::string range_words(const Rational& lower, const Rational& upper) {
  if (const std::string value = describe(lower); lower == upper) {
    return value.starts_with("about") ? value : "exactly " + value;
  }
  return fmt::format("from {} to {}", bound_words(Towards::below, lower),
                     bound_words(Towards::above, upper));
}

}  // namespace hullproof
