#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// Positions of points in a data set, from 0.
using Rows = std::vector<std::uint32_t>;

/// `count` rows in a run, from `start` on.
Rows run_of_rows(std::size_t count, std::size_t start = 0);

/// Of points that are held in full.
constexpr std::size_t max_dimensions = 1'000'000;
constexpr std::size_t max_numbers = 1'000'000'000;

/// A matrix of exact numbers, one point a row: integers of one width over one denominator.
class Coordinates {
 public:
  /// Row-major numerators. Any width that holds them is right; the narrowest is fastest.
  using Cells = std::variant<std::vector<std::int16_t>, std::vector<std::int64_t>,
                             std::vector<Int128>, std::vector<Integer>>;

  /// The places of the numbers that sparse points store; all others are 0. Row i has those from
  /// starts[i] up to starts[i + 1], in increasing order of column.
  struct Pattern {
    std::vector<std::size_t> starts = {0};
    std::vector<std::uint32_t> columns = {};
  };

  Coordinates(std::size_t dimensions, Cells cells, Integer denominator = 1);
  Coordinates(std::size_t dimensions, Pattern pattern, Cells stored, Integer denominator);
  /// From at least one row; all rows have the same length.
  explicit Coordinates(const std::vector<Vector>& rows);

  std::size_t size() const { return size_; }
  std::size_t dimensions() const { return dimensions_; }
  /// Sparse points are written out on the first call, which throws InputError if they are too many.
  const Cells& cells() const { return sparse_ ? written_out() : cells_; }
  /// Null unless the points are sparse.
  const Pattern* pattern() const;
  /// The numerators at the pattern's places, or else all of them.
  const Cells& stored() const { return cells_; }
  const Integer& denominator() const { return denominator_; }

  Integer numerator(std::size_t row, std::size_t column) const;
  IntegerVector numerators(std::size_t row) const;
  Vector point(std::size_t row) const;
  Coordinates select(std::span<const std::uint32_t> rows) const;

 private:
  struct Sparse;
  const Cells& written_out() const;

  std::size_t dimensions_;
  std::size_t size_;
  Cells cells_;
  Integer denominator_;
  std::shared_ptr<Sparse> sparse_;
};

/// The numerators in the narrowest width that holds them.
Coordinates::Cells narrowest_cells(IntegerVector numerators);

/// A cell of any width as an Integer.
inline Integer cell_integer(Int128 cell) { return to_integer(cell); }
inline const Integer& cell_integer(const Integer& cell) { return cell; }

}  // namespace hullproof
