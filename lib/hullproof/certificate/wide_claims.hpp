// The claim about the distance between the classes.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/paper/wide/class_distances.hpp"

namespace hullproof {

/// Unless the checker can afford every pair of points, in half of the time that is left, the claim
/// is only that the distances are at most those given.
void add_class_distances(Certificate& certificate, const Points& points,
                         const ClassDistances& distances, const Budget& budget = {});

}  // namespace hullproof
