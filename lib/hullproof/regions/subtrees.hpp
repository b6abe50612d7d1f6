// Open branches of a proof travel to other processes, grow there for a while, and come back as
// subtrees, whose own open leaves are dealt out again. So no process is left with all the hard
// ones.
#pragma once

#include "hullproof/regions/search.hpp"
#include "hullproof/regions/splitting.hpp"

namespace hullproof {

/// One such round for all open branches. It adds the work of the longest piece, which is what the
/// round has cost in time. Throws OutOfTime.
Stop grow_elsewhere(const FloatProblem& problem, Splitting& splitting,
                    const std::vector<std::size_t>& open, const Elsewhere& elsewhere,
                    const Budget& budget);

/// The other process's part. Throws OutOfTime.
Json grow_piece(FloatProblem& problem, const Json& piece, const Budget& budget);

}  // namespace hullproof
