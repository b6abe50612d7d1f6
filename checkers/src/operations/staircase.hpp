// A function of each value of an earlier node that jumps from one whole number to the next.
#pragma once

#include "core/corners.hpp"
#include "enclosed.hpp"

namespace hullproof_check {

struct Staircase : Enclosed<Staircase> {
  static constexpr const char* key = "staircase";
  static constexpr const char* noun = key;
  static constexpr long fineness = 12;

  enum class Function : std::uint8_t { floor, round, step, sign };
  Function function;

  static Staircase read(const Graph& graph, const Json& value, std::size_t version);

  std::size_t places(const Problem& /*problem*/) const { return width; }
  Corners<LongBall> corners(const ExactBounds& bounds, std::size_t v, std::size_t i) const;
  Corners<ShortBall> corners(const GridBounds& bounds, std::size_t v, std::size_t i) const;
  ExactValues first_bounds(const ExactBounds& bounds) const;
  void pull_back(ExactPass& pass, std::size_t v) const;
  GridValues first_bounds(const GridBounds& bounds) const;
  template <std::size_t L>
  void pull_back(GridPass<L>& pass, std::size_t v) const;
  Slopes slopes(const GridBounds& bounds, std::size_t v, const std::vector<bool>& is_loose) const;
};

}  // namespace hullproof_check
