// A network's accuracy on points that it was not built from. Nothing here is certified.
#pragma once

#include "hullproof/jobs/steps.hpp"

namespace hullproof {

/// Labelled points for a network that is built from `known`, without those of the classes that it
/// omits. Throws InputError if no label is a class of `known`, and warns if some are not.
Points held_out_points(Steps& steps, const DataSource& source, const Points& known);

/// The points at which the output of their class is the one largest. Throws OutOfTime.
std::size_t count_held_out(const Network& network, const Points& known, const Points& held_out,
                           const Budget& budget);

}  // namespace hullproof
