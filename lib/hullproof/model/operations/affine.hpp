// A bias, plus a linear map of each of some earlier nodes.
#pragma once

#include "hullproof/exact/shared_vector.hpp"
#include "hullproof/model/linear_map.hpp"

namespace hullproof {

/// The product of a map with the values of an earlier node.
struct Operand {
  std::size_t node;
  LinearMap map;
  bool operator==(const Operand&) const = default;
};

struct Affine {
  /// A float run of the node that is a true run of the file's operation.
  enum class Formula {
    /// Each product is rounded, and added in order.
    in_order,
    /// The exact value is rounded, as in a division.
    rounded_once,
    /// Runtimes have formulas of their own, as for a BatchNormalization.
    unknown,
  };

  std::vector<Operand> operands;
  /// One entry for each value.
  SharedVector bias;
  /// How a float run computes it: 0 if exactly, as when values are only moved. Otherwise as a sum
  /// in any order, in which each product and the bias meet at most this many roundings besides
  /// those of the additions. Nothing if it does not stand for one step of a program, as after
  /// folding.
  std::optional<std::size_t> roundings = {};
  Formula formula = Formula::in_order;
  /// Where weights are irrational, they are listed rounded. A true value then differs from the
  /// listed sum by at most this times 1 + m, if the node reads no magnitude above m.
  Rational doubt = 0;

  /// Of the real function, so without `roundings` and `formula`.
  bool operator==(const Affine& other) const {
    return bias == other.bias && operands == other.operands && doubt == other.doubt;
  }
};

/// The roundings of a plain product with a bias, besides the additions: of the weight, of the
/// input, of their product, and of a result that is printed in its shortest form.
constexpr std::size_t plain_roundings = 4;

}  // namespace hullproof
