#pragma once

#include "hullproof/paper/decomposition/decomposition.hpp"

namespace hullproof {

/// Two rows of different classes that hold one point. No DCHD exists then.
struct SharedPoint {
  std::uint32_t first;
  std::uint32_t second;
};

/// Which rows repeat an earlier one. The searches leave them out.
class RepeatedPoints {
 public:
  explicit RepeatedPoints(const Points& points);

  /// One pair for each point that carries more than one label.
  const std::vector<SharedPoint>& shared() const { return shared_; }
  /// Each class as one part, without repeats. Only where no point is shared.
  std::vector<Part> distinct_classes() const;
  /// Puts each repeat into the part of the row that it repeats.
  void restore(std::vector<Part>& parts) const;

 private:
  const Points& points_;
  /// The first row that holds the same point.
  Rows original_;
  std::vector<SharedPoint> shared_;
};

}  // namespace hullproof
