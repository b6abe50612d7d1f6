#pragma once

#include <optional>

#include "hullproof/hulls/kernels.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof {

/// Two sets of rows as points of their own, the first set's before the second's. Sparse points keep
/// only the columns that those rows use.
class Selection {
 public:
  Selection(const Coordinates& source, RowSpan first_rows, RowSpan second_rows);

  /// The source's row for each point, and for sparse points its column for each coordinate.
  Rows rows;
  std::optional<Rows> columns;
  Coordinates points;
  /// The two sets, as rows of `points`.
  Rows first;
  Rows second;

  // Each of these rewrites evidence about `points` as evidence about the source.
  void restore(Rows& own) const;
  void restore(Overlap& overlap) const;
  /// Throws InputError if the source is too wide for a weight in each column.
  void restore(IntegerVector& weights) const;
  void restore(Separation& answer) const;

 private:
  std::size_t source_dimensions_;
};

/// Drops the weights that are 0, and their columns.
void drop_zeros(IntegerVector& weights, Rows& columns);
/// A weight for every dimension, from those of some columns. Throws InputError for too many.
IntegerVector spread_out(IntegerVector weights, const Rows& columns, std::size_t dimensions);

/// The "hyperplane" that has the same sign everywhere.
Hyperplane constant_plane(std::size_t dimensions, bool positive);

}  // namespace hullproof
