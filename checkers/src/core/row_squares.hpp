// Whether some sums of squares outweigh others, in machine integers and with no witness.
#pragma once

#include "ball.hpp"

namespace hullproof_check {

/// A matrix whose entries are known within a radius.
using BallRows = std::vector<std::vector<ShortBall>>;

/// Whether ‖A‖ < 1 − `room`. A false answer proves nothing.
bool has_norm_below_one(const BallRows& a, const ShortBall& room);
/// Whether ‖Px‖ > ‖Nx‖ for every x ≠ 0, even if the two products together err by `room` · ‖x‖. A
/// false answer proves nothing.
bool outweighs(const BallRows& p, const BallRows& n, const ShortBall& room);
/// At least the root of the sum of the squares.
ShortBall length_of(const std::vector<ShortBall>& values);

}  // namespace hullproof_check
