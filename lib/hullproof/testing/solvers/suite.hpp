// Instances of two-class separability that are hard for floating-point solvers.
#pragma once

#include <string>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

struct Instance {
  /// The family and a number, as in "gap-1ulp-2".
  std::string name;
  /// With the labels "1" and "-1".
  Points points;
};

/// `count` instances of each family. Every coordinate is a normal float of that precision, and the
/// seed gives the same instances on any machine.
std::vector<Instance> solver_suite(Precision precision, std::size_t count, std::uint64_t seed);

}  // namespace hullproof
