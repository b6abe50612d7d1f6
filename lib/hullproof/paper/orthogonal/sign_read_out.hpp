// From a classifier that is right by its largest output to one that is right by its signs.
#pragma once

#include "hullproof/model/network.hpp"
#include "hullproof/model/points.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// A network whose output k is positive on class k and negative on the other points. At every
/// input, the same output is its largest. A single output is positive on the second of two classes.
/// Throws InputError if the classifier is wrong at a point, and OutOfTime.
Network with_sign_read_out(Network classifier, const Points& points, const Budget& budget);

}  // namespace hullproof
