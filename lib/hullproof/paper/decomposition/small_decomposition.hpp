// Everyday DCHDs: small, but not known to be smallest. The classes must share no point.
#pragma once

#include "hullproof/paper/decomposition/repeated_points.hpp"

namespace hullproof {

/// `effort` scales how long the local search tries; 0 leaves it out. If the budget ends during the
/// local search, its best is kept. Throws OutOfTime if there is no DCHD by then.
Decomposition small_decomposition(const Points& points, const RepeatedPoints& repeats,
                                  double effort = 1, const Budget& budget = {});

/// The same with the class `whole` as one part, for two classes. Where there is none, the answer
/// is a point of the other class in its hull; the overlap's `first` is in class 0.
std::variant<Decomposition, Overlap> decomposition_around(const Points& points,
                                                          const RepeatedPoints& repeats,
                                                          std::uint32_t whole, double effort = 1,
                                                          const Budget& budget = {});

}  // namespace hullproof
