// The essay's networks with one output, which is exactly 1 on one class and 0 on all other points.
#pragma once

#include "hullproof/hulls/separation.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

/// The network, or why there is none of that shape: `first` is in the class, `second` outside it.
using Indicator = std::variant<Network, Overlap>;

// Each of these throws OutOfTime.

/// max(0, t) − max(0, t − 1), for a class that is linearly separable from the rest.
Indicator half_space(const Points& points, std::uint32_t label, const Budget& budget = {});
/// An AND of half-spaces, for a class whose hull holds no other point.
Indicator polytope(const Points& points, std::uint32_t label, const Budget& budget = {});
/// An OR of small cubes, one around each point of the class. Throws InputError if that is too many.
Indicator memoriser(const Points& points, std::uint32_t label, const Budget& budget = {});

/// The same points, with the class as class 0 and all the others as class 1.
Points against_the_rest(const Points& points, std::uint32_t label);

}  // namespace hullproof
