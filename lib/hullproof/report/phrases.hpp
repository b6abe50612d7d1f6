// Numbers and lists as the page words them: in decimals, and a bound on its safe side.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hullproof/exact/enclosure.hpp"

namespace hullproof {

/// Six significant digits, or all those before the point.
std::string decimal_bound(Towards side, const Rational& value);
/// The same for the square root. A negative square counts as 0.
std::string decimal_root(Towards side, const Rational& square);
/// A root whose square lies between two bounds: "5", "about 1.41421" or "between 1.4 and 1.5".
std::string root_phrase(const Rational& lower, const Rational& upper);
/// "2", "from 1 to 2", "at least 1", "at most 2" or "not known", where `word` gives each end.
std::string interval_phrase(const std::optional<Rational>& lower,
                            const std::optional<Rational>& upper,
                            std::string (*word)(Towards, const Rational&) = decimal_bound);
/// A value that is no bound: "0.25" or "about 0.333333".
std::string value_phrase(const Rational& value);
/// "(1, 0.5)", or the first few values of a longer vector.
std::string vector_phrase(const Vector& values);
/// "all 9 points", "2 of the 9 points", "none of the 9 points" or "the one point".
std::string share_phrase(std::size_t some, std::size_t all, const std::string& noun);
/// The verb that follows it.
inline const char* share_verb(std::size_t some) { return some <= 1 ? "is" : "are"; }
/// "a", "a and b", "a, b and c", or "a, b and 7 more".
std::string list_phrase(std::vector<std::string> items, std::size_t most = 6);
/// For a text that starts with the report's own words.
std::string capitalised(std::string text);

}  // namespace hullproof
