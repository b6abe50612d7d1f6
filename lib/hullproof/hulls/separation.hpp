// Are two convex hulls disjoint? Both answers come with evidence that was tested in integers.
#pragma once

#include <variant>

#include "hullproof/model/coordinates.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// weights · x + bias: positive on the first set and negative on the second.
struct Hyperplane {
  IntegerVector weights;
  Integer bias;
};

/// Positive weights with sum 1 on some rows: a point of their hull.
struct Combination {
  Rows rows;
  ScaledVector weights;
};

inline Combination single_point(std::uint32_t row) { return {{row}, {{1}, 1}}; }

/// One point as a combination of each set, on at most n + 2 rows in all.
struct Overlap {
  Combination first;
  Combination second;
};

/// The budget ran out.
struct Undecided {};

using Separation = std::variant<Hyperplane, Overlap, Undecided>;

/// Where the search starts. Each route falls back on the next, and the last is complete.
enum class Route { floating_point, glpk_basis, exact_lp };

/// Both sets have a row, and they share none.
Separation separate(const Coordinates& coordinates, const Rows& first, const Rows& second,
                    const Budget& budget = {}, Route route = Route::floating_point);

Vector point_of(const Coordinates& coordinates, const Combination& combination);

}  // namespace hullproof
