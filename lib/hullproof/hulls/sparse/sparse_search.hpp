#pragma once

#include "hullproof/hulls/selection.hpp"

namespace hullproof {

enum class Reach {
  complete,
  /// What would take more than a moment stays undecided.
  quick,
};

/// A hyperplane or an overlap of the selection's own points, which are sparse. Throws OutOfTime,
/// and InputError if the answer needs more of them in full than the limit allows.
Separation decide_sparse(const Selection& all, const Budget& budget, Reach reach = Reach::complete);

}  // namespace hullproof
