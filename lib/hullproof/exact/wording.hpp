// Bounds and counts for people. A bound is rounded outwards, so that it is still one.
#pragma once

#include <string>

#include "hullproof/exact/enclosure.hpp"

namespace hullproof {

/// "1 part" or "2 parts", for a noun whose plural ends in s.
std::string counted(std::size_t count, const std::string& noun);
inline const char* is_or_are(std::size_t count) { return count == 1 ? "is" : "are"; }
/// A short fraction as it is, and any other bound as a decimal on its safe side.
std::string bound_words(Towards side, const Rational& value);
/// "exactly 5", or "from 91 to 88260".
std::string range_words(const Rational& lower, const Rational& upper);

}  // namespace hullproof
