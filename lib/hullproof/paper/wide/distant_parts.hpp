// Parts whose hulls lie well apart, as far as doubles can tell.
#pragma once

#include "hullproof/hulls/margin/float_band.hpp"
#include "hullproof/paper/decomposition/decomposition.hpp"

namespace hullproof {

/// A part with a ball around it.
struct Piece {
  Piece(const IsometricCloud& points, Part given);

  Part part;
  Eigen::VectorXd centre;
  double reach = 0;
};

/// Two pieces that share the rows of one with two rows or more.
std::array<Piece, 2> halves_of(const IsometricCloud& points, const Piece& piece);

/// Few pieces that cover the classes, with any two of different classes `gap` apart unless both are
/// single points. `effort` scales the search for fewer, which the budget may cut short.
/// Throws OutOfTime, and InputError past the limit on parts.
std::vector<Piece> distant_parts(const IsometricCloud& points, std::vector<Part> classes,
                                 double gap, double effort, const Budget& budget);

/// About the least distance between the hulls of two pieces of different classes.
double least_gap(const IsometricCloud& points, const std::vector<Piece>& pieces,
                 const Budget& budget);

}  // namespace hullproof
