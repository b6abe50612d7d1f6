#pragma once

#include <vector>

#include "hullproof/hulls/dense/proposal.hpp"

namespace hullproof {

/// The coordinates in which the active-set search measures lengths: x ↦ T(x − centre).
class Frame {
 public:
  /// T = scale · I.
  Frame(std::vector<double> centre, double scale);
  /// T is diagonal.
  Frame(std::vector<double> centre, std::vector<double> scales);

  /// Whitens the weighted points at these positions, with a small ridge.
  static Frame whitening(const Sides& sides, const Rows& positions,
                         const std::vector<double>& weights);

  /// Moves `count` points, which lie `stride` apart, into the frame.
  void enter(double* points, std::size_t count, std::size_t stride) const;
  /// Rewrites a plane (w, b) of the frame in the cloud's coordinates.
  void leave(double* plane) const;

 private:
  std::vector<double> centre_;
  std::vector<double> scales_;
  /// A lower Cholesky factor L, with T = L⁻¹ · diag(scales); empty for the identity.
  std::vector<double> factor_;
};

}  // namespace hullproof
