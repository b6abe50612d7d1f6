// f(t + Δ) − f(t) for each pair t, Δ of an earlier node's values: how far a unit of one network is
// from its twin in another.
#pragma once

#include "curve.hpp"

namespace hullproof_check {

/// Values 2i and 2i + 1 of the source are a pair.
struct Difference : Enclosed<Difference> {
  static constexpr const char* key = "difference";
  static constexpr const char* noun = key;

  /// Nothing for the rectifier.
  std::optional<Curve::Function> function;

  static Difference read(const Graph& graph, const Json& value, std::size_t version);

  std::size_t places(const Problem& /*problem*/) const { return 2 * width; }
  ExactValues first_bounds(const ExactBounds& bounds) const;
  void pull_back(ExactPass& pass, std::size_t v) const;
  GridValues first_bounds(const GridBounds& bounds) const;
  template <std::size_t L>
  void pull_back(GridPass<L>& pass, std::size_t v) const;
  [[noreturn]] static Slopes slopes(const GridBounds& /*bounds*/, std::size_t /*v*/,
                                    const std::vector<bool>& /*is_loose*/) {
    reject("a difference has no slopes");
  }
};

}  // namespace hullproof_check
