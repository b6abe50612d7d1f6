// Sums of products of pairs of an earlier node's values, as in x · y or a product of two matrices.
#pragma once

#include "enclosed.hpp"
#include "windows.hpp"

namespace hullproof_check {

/// Members 2k and 2k + 1 are a pair.
struct Product : Enclosed<Product>, Windows {
  static constexpr const char* key = "product";
  static constexpr const char* noun = key;

  /// The most times that one value is listed in one window.
  std::size_t repeats = 0;

  static Product read(const Graph& graph, const Json& value, std::size_t version);

  std::size_t places(const Problem& /*problem*/) const { return members.size(); }
  ExactValues first_bounds(const ExactBounds& bounds) const;
  void pull_back(ExactPass& pass, std::size_t v) const;
  GridValues first_bounds(const GridBounds& bounds) const;
  template <std::size_t L>
  void pull_back(GridPass<L>& pass, std::size_t v) const;
  Slopes slopes(const GridBounds& bounds, std::size_t v, const std::vector<bool>& is_loose) const;
};

}  // namespace hullproof_check
