#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// Positions of points in a data set, from 0.
using Rows = std::vector<std::uint32_t>;

/// A matrix of exact numbers, one point a row: integers of one width over one denominator.
class Coordinates {
 public:
  /// Row-major numerators. Any width that holds them is right; the narrowest is fastest.
  using Cells = std::variant<std::vector<std::int16_t>, std::vector<std::int64_t>,
                             std::vector<Int128>, std::vector<Integer>>;

  Coordinates(std::size_t dimensions, Cells cells, Integer denominator = 1);
  /// From at least one row; all rows have the same length.
  explicit Coordinates(const std::vector<Vector>& rows);

  std::size_t size() const { return size_; }
  std::size_t dimensions() const { return dimensions_; }
  const Cells& cells() const { return cells_; }
  const Integer& denominator() const { return denominator_; }

  Integer numerator(std::size_t row, std::size_t column) const;
  IntegerVector numerators(std::size_t row) const;
  Vector point(std::size_t row) const;
  Coordinates select(std::span<const std::uint32_t> rows) const;

 private:
  std::size_t dimensions_;
  std::size_t size_;
  Cells cells_;
  Integer denominator_;
};

/// The numerators in the narrowest width that holds them.
Coordinates::Cells narrowest_cells(IntegerVector numerators);

/// A cell of any width as an Integer.
inline Integer cell_integer(Int128 cell) { return to_integer(cell); }
inline const Integer& cell_integer(const Integer& cell) { return cell; }

}  // namespace hullproof
