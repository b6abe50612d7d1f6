// Short numbers on a known side of a long or irrational one.
#pragma once

#include <optional>

#include "hullproof/exact/number.hpp"

namespace hullproof {

enum class Towards { below, above };

Rational decimal_power(long exponent);
/// The e with 10^e ≤ value < 10^(e + 1), for a positive value.
long decimal_exponent(const Rational& value);
/// The nearest decimal with that many significant digits on that side, or the value itself.
Rational decimal_towards(Towards side, const Rational& value, int digits);
/// The root of a number that is not negative if that is rational, and else a decimal on that side.
Rational root_towards(Towards side, const Rational& square, int digits);
/// Six significant digits for people, rounded so that a bound stays a bound.
std::string bound_text(Towards side, const Rational& value);

/// A fraction of small integers that equals a computed value up to its rounding errors, if any
/// does.
std::optional<Rational> simple_fraction_near(double value);

}  // namespace hullproof
