#pragma once

#include <memory>

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/paper/decomposition/decomposition.hpp"

namespace hullproof {

/// (w, b) in the cloud's coordinates, positive on the part whose class comes first.
using FloatPlane = std::shared_ptr<const std::vector<double>>;

/// A decomposition while it is searched for. A pair of parts may have a plane, which separates
/// them in floating point; a plane stays right when either part loses points.
class Draft {
 public:
  explicit Draft(std::vector<Part> initial);

  std::vector<Part> parts;

  FloatPlane& plane(std::size_t i, std::size_t j) { return i < j ? planes_[j][i] : planes_[i][j]; }
  const FloatPlane& plane(std::size_t i, std::size_t j) const {
    return i < j ? planes_[j][i] : planes_[i][j];
  }
  bool foreign(std::size_t i, std::size_t j) const { return parts[i].label != parts[j].label; }
  /// Two parts, in the orientation of their plane.
  Sides sides(const Cloud& cloud, std::size_t i, std::size_t j) const;

  /// Moves the rows out of a part into a new last one, which inherits its planes.
  void split(std::size_t part, Rows kept, Rows moved);
  /// Drops empty parts, and orders the others by class and first row.
  void tidy();

 private:
  std::vector<std::vector<FloatPlane>> planes_;
};

/// The plane with the same normal in the middle of the empty band, from its margins on the sides.
/// Null unless the band is far wider than rounding errors.
FloatPlane centred(const Sides& sides, std::vector<double> plane, std::span<const double> margins);
FloatPlane centred(const Sides& sides, std::vector<double> plane);

}  // namespace hullproof
