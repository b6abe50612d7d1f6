// Networks and properties that are hard for verifiers that work to a tolerance.
#pragma once

#include <string>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

struct PropertyInstance {
  /// The family, the answer that it is built to have, and a number, as in "sliver-2p20-sat-2".
  std::string name;
  Network network;
  /// In VNN-LIB 1.0.
  std::string property;
  /// An operator of ONNX that follows the network, if one does.
  std::string ending = {};
  /// The input at which the peak is highest.
  Vector summit;
};

/// `count` instances of each family with each answer. Every weight is a float of that precision,
/// and the seed gives the same instances on any machine.
std::vector<PropertyInstance> verifier_suite(Precision precision, std::size_t count,
                                             std::uint64_t seed);

}  // namespace hullproof
