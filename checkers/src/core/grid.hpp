// A graph in machine integers, for the rule for regions. Bounds and constants are multiples of
// 2^−bits, and whatever a rounding may change is charged against the bound.
#pragma once

#include <any>
#include <map>
#include <memory>
#include <mutex>

#include "floats.hpp"

namespace hullproof_check {

/// Bounds and biases stay below this, in steps of the grid.
constexpr std::int64_t grid_limit = std::int64_t{1} << 61;

inline void require_on_grid(bool fits) { require(fits, "a number is too large for the grid"); }

struct Ends {
  std::int64_t lower;
  std::int64_t upper;
};

inline Ends fitted(Int128 lower, Int128 upper) {
  require_on_grid(-grid_limit < lower && upper < grid_limit);
  return {static_cast<std::int64_t>(lower), static_cast<std::int64_t>(upper)};
}

/// value · 2^exponent, rounded down. Sums of such results cannot overflow.
inline Int128 scaled_down(Int128 value, int exponent) {
  if (exponent < 0) value >>= std::min(-exponent, 127);
  exponent = std::max(exponent, 0);
  const Int128 most = exponent < 100 ? Int128{1} << (100 - exponent) : 1;
  require_on_grid(-most < value && value < most);
  return value == 0 ? 0 : value * (Int128{1} << exponent);
}
inline Int128 scaled_up(Int128 value, int exponent) { return -scaled_down(-value, exponent); }
/// value · 2^exponent, rounded down, which must be below 2^100.
Int128 scaled_down(const Rational& value, int exponent);

struct GridOperand {
  std::size_t node;
  const LinearMap* map;
  /// The weights by place, as the nearest multiples of 2^exponent. None passes 2^30.
  std::vector<std::int32_t> weights = {};
  /// The same by channel of the input, then by tap, and then by filter of that channel's group.
  /// Where no two rows read the same columns, as in a sparse matrix or a pool, there are none.
  std::vector<std::int32_t> columns = {};
  int exponent = 0;
  /// Whether that has changed any.
  bool rounded = false;
  /// The most weights of a row that are not 0.
  std::size_t terms = 0;
};

GridOperand round_weights(const Operand& operand);

struct Grid {
  int bits;
  /// By node, from its operation's `on_grid`. Copies of a grid share these.
  std::vector<std::shared_ptr<const std::any>> prepared = {};

  /// Makes the nodes from `first` on afresh. They refer to the graph's maps.
  void adopt(const Graph& graph, std::size_t first);
};

/// One network on some grids, so that many claims round its weights once. Threads may share it.
class Grids {
 public:
  Grid of(const Graph& graph, int bits);

 private:
  std::mutex mutex_;
  std::map<int, Grid> by_bits_;
};

}  // namespace hullproof_check
