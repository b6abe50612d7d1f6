// What `prove` says of wide margins and of new points.
#pragma once

#include "answer.hpp"
#include "hullproof/jobs/prove.hpp"

namespace hullproof::cli {

/// After the cascade's margins, if it has any. The result has its distances.
void describe_class_distances(const ProveResult& result, Answer& answer);
/// The accuracy on the test points, or else that the proof does not cover them.
void describe_new_points(const ProveResult& result, bool tested, Answer& answer);

}  // namespace hullproof::cli
