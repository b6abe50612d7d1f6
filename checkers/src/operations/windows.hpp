// What the operations have in common whose values each read some values of one earlier node.
#pragma once

#include <span>

#include "interface.hpp"

namespace hullproof_check {

struct Windows {
  /// Values of the source. Window w has the members starts[w] … starts[w + 1] − 1, at least one.
  Indices members = {};
  Indices starts = {0};

  /// From the keys `sizes` and `members`. Returns the number of windows.
  std::size_t read_windows(const Object& fields, std::size_t source_width);
  std::span<const std::uint32_t> window(std::size_t w) const {
    return {&members[starts[w]], starts[w + 1] - starts[w]};
  }
  std::uint32_t window_of(std::size_t member) const;
};

}  // namespace hullproof_check
