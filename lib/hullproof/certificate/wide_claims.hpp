// The claim about the distance between the classes.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/wide/class_distances.hpp"

namespace hullproof {

/// Whether the checker can afford every pair of points. If not, the claim is only that the
/// distances are at most those given.
bool can_check_every_pair(const Points& points);
void add_class_distances(Certificate& certificate, const Points& points,
                         const ClassDistances& distances);

}  // namespace hullproof
