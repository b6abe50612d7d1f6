// Work on points that store only some of their numbers, at a cost that grows with those alone.
#pragma once

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

constexpr std::size_t max_sparse_dimensions = std::size_t{1} << 31;

/// Whether the points, with their zeros, are within the limits of dense ones.
bool fits_in_full(const Coordinates& points);
/// The same points without a pattern. Throws InputError if they are too many.
Coordinates in_full(const Coordinates& points);
/// Sparse points as they are if they are many and mostly 0, and else in full.
Coordinates in_better_form(Coordinates points);

/// The numbers of a point that are not 0, each after its column.
std::vector<std::pair<std::size_t, Rational>> entries_of(const Coordinates& points,
                                                         std::size_t row);

struct Compacted {
  /// Sparse, with no stored 0.
  Coordinates points;
  /// The column that each of theirs was, in increasing order. There is at least one.
  Rows columns;
};

/// Some rows of sparse points, on the columns that they use.
Compacted compacted(const Coordinates& points, std::span<const std::uint32_t> rows);

/// For each row, the first that holds the same point. The points may be sparse or dense.
Rows first_equal_rows(const Coordinates& points);

}  // namespace hullproof
