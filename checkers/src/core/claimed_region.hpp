// The region of a claim that has either a `box`, or the inputs `around` some points.
#pragma once

#include "facts.hpp"
#include "region.hpp"

namespace hullproof_check {

struct ClaimedRegion {
  Region region;
  /// What follows "no input x", such as "with 0 <= x0 <= 1". It is rounded inwards.
  std::string words;
};

ClaimedRegion read_region(const Object& claim, const Facts& facts);
/// Rejects unless the row `x` lies in the region. Returns what follows "the input x, which".
std::string require_in_region(const Object& claim, const Facts& facts, const Matrix& x);

}  // namespace hullproof_check
