// How a node's values change between two inputs of a branch (docs/pair-proofs.md, "Slopes").
#pragma once

#include <optional>
#include <vector>

#include "grid.hpp"

namespace hullproof_check {

/// One term of the change of a value: a number within `ends`, times the change of the source's
/// value `plus` less that of its value `minus`. A node lists them in the order of their places,
/// and may leave out those that are 0 and not loose.
struct Slope {
  std::uint32_t value;
  /// Among the node's places for choices.
  std::uint32_t place;
  std::uint32_t plus;
  std::optional<std::uint32_t> minus;
  /// In steps of the grid.
  Ends ends;
};

inline std::int64_t one_on(const Grid& grid) {
  require_on_grid(grid.bits <= 60);
  return std::int64_t{1} << grid.bits;
}

}  // namespace hullproof_check
