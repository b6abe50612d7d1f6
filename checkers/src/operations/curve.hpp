// A smooth function of each value of an earlier node, such as exp or the sigmoid.
#pragma once

#include "core/corners.hpp"
#include "enclosed.hpp"

namespace hullproof_check {

struct Curve : Enclosed<Curve> {
  static constexpr const char* key = "curve";
  static constexpr const char* noun = key;
  static constexpr long fineness = 32;

  enum class Function : std::uint8_t {
    exp,
    log,
    sqrt,
    reciprocal,
    square,
    cube,
    sin,
    cos,
    sigmoid,
    tanh,
    erf,
    softplus,
    elu,
    silu,
    gelu,
  };
  Function function;

  static Function function_named(std::string_view name);
  static bool has_steepest_slope(Function f);
  static Curve read(const Graph& graph, const Json& value, std::size_t version);
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): some curves do have a stretch.
  void require_stretch(const Stretches& known, std::size_t v, const Rational& bound) const;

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
