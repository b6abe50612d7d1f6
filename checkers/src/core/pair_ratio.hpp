// A bound on how much a node changes, for the change of the input between two inputs.
#pragma once

#include "graph.hpp"

namespace hullproof_check {

struct PairRatio {
  enum class Measure : std::uint8_t { euclidean, max, slope };

  /// From the keys `node`, `measure`, `input`, `value`, and `least` or `most`.
  PairRatio(const Object& claim, const Graph& graph);

  std::size_t node;
  Measure measure;
  /// Only a slope has these.
  std::size_t input = 0;
  std::uint32_t value = 0;
  /// Otherwise the bound is a lower one.
  bool is_most;
  Rational bound;

  /// What follows "two inputs", such as "that differ in x2 alone". It may be empty.
  std::string name_pairs() const;
  /// "|dz|^2 <= 4 |dx|^2 in the Euclidean norm, where z is the output".
  std::string name(const Graph& graph) const;
};

}  // namespace hullproof_check
