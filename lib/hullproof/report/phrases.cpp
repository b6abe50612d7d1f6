#include "hullproof/report/phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "hullproof/exact/numeral.hpp"

namespace hullproof {

std::string decimal_bound(Towards side, const Rational& value) {
  if (value == 0) return "0";
  if (value < 0)
    return "−" + decimal_bound(side == Towards::below ? Towards::above : Towards::below, -value);
  const long exponent = decimal_exponent(value);
  if (exponent < -6 || exponent > 14) return bound_text(side, value);
  return decimal_or_fraction(decimal_towards(side, value, std::max<int>(6, exponent + 1)));
}

std::string decimal_root(Towards side, const Rational& square) {
  return square <= 0 ? "0" : decimal_bound(side, root_towards(side, square, 16));
}

std::string root_phrase(const Rational& lower, const Rational& upper) {
  const std::string below = decimal_root(Towards::below, lower);
  const std::string above = decimal_root(Towards::above, upper);
  if (lower != upper) return fmt::format("between {} and {}", below, above);
  return (below == above ? "" : "about ") + below;
}

std::string interval_phrase(const std::optional<Rational>& lower,
                            const std::optional<Rational>& upper,
                            std::string (*word)(Towards, const Rational&)) {
  const std::string from = lower ? word(Towards::below, *lower) : "";
  const std::string to = upper ? word(Towards::above, *upper) : "";
  if (!lower || !upper) return lower ? "at least " + from : upper ? "at most " + to : "not known";
  return from == to ? from : fmt::format("from {} to {}", from, to);
}

std::string value_phrase(const Rational& value) {
  const std::string sign = value < 0 ? "−" : "";
  const std::string exact = decimal_or_fraction(abs(value));
  if (exact.size() <= 12 && exact.find('/') == std::string::npos) return sign + exact;
  return "about " + sign + approximate(abs(value));
}

std::string vector_phrase(const Vector& values) {
  constexpr std::size_t most = 6;
  std::vector<std::string> words;
  bool rounded = false;
  for (std::size_t k = 0; k < std::min(values.size(), most); ++k) {
    std::string& word = words.emplace_back(value_phrase(values[k]));
    if (!word.starts_with("about ")) continue;
    word.erase(0, word.find(' ') + 1);
    rounded = true;
  }
  if (values.size() > most) words.emplace_back("…");
  const std::string list = fmt::to_string(fmt::join(words, ", "));
  return (rounded ? "about " : "") + (values.size() == 1 ? list : "(" + list + ")");
}

std::string share_phrase(std::size_t some, std::size_t all, const std::string& noun) {
  if (all == 1) return (some == 1 ? "the one " : "no ") + noun;
  const std::string plural = noun + (noun.ends_with('s') ? "es" : "s");
  if (some == all) return all == 2 ? "both " + plural : fmt::format("all {} {}", all, plural);
  return fmt::format("{} of the {} {}", some == 0 ? "none" : std::to_string(some), all, plural);
}

std::string list_phrase(std::vector<std::string> items, std::size_t most) {
  if (items.size() <= 1) return items.empty() ? "" : items[0];
  const std::string last =
      items.size() > most + 1 ? fmt::format("{} more", items.size() - most) : items.back();
  items.resize(std::min(items.size() - 1, most));
  return fmt::format("{} and {}", fmt::join(items, ", "), last);
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace hullproof
