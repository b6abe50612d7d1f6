// The best that the claims prove about the stretch from the input on.
#pragma once

#include "hullproof/report/contents.hpp"

namespace hullproof {

/// By depth, a bound on the squared stretch of any two inputs. Depth 0 has the bound 1, and a depth
/// without a bound is left out. This needs the network or the graph.
std::map<std::size_t, Rational> squared_stretches(const Contents& contents);
/// A claim of that kind, or null.
const nlohmann::json* deepest_distortion(const Contents& contents);

}  // namespace hullproof
