// What the constructions share: a step from 0 to 1 out of two units, and a limit on their size.
#pragma once

#include "hullproof/model/network.hpp"

namespace hullproof {

/// The largest power of two that is at most a positive number.
Rational power_of_two_within(const Rational& value);

/// Appends units t and t − 1, with t ≤ 0 where normal · x ≤ below/denominator and t ≥ 1 where it is
/// ≥ above/denominator. Their numbers are binary fractions.
void add_ramp(Layer& layer, const IntegerVector& normal, const Integer& below, const Integer& above,
              const Integer& denominator);

/// Throws InputError if checking so many units at so many points would take minutes.
void require_affordable(std::size_t points, std::size_t units, std::size_t weights_a_unit,
                        const char* what);

}  // namespace hullproof
