// Rational matrices, held as integers of the narrowest width over one positive denominator.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "rejection.hpp"

namespace hullproof_check {

using Int128 = __int128_t;
using Indices = std::vector<std::uint32_t>;
/// The numerators of a row that are not zero, in increasing order of column.
using Entries = std::vector<std::pair<std::uint32_t, Integer>>;

/// An optional minus and digits, nothing else.
Integer parse_integer(std::string_view text);
Indices first_indices(std::size_t count);
/// The magnitude must be below 2^127.
Int128 to_machine(const Integer& value);
Integer from_machine(Int128 value);

class Matrix {
 public:
  Matrix() = default;
  Matrix(const std::vector<Entries>& rows, std::size_t columns, Integer denominator);
  /// One dense row of integers.
  explicit Matrix(std::vector<std::int32_t> row);
  /// From rows as docs/certificate.md writes them.
  static Matrix parse(const std::vector<std::string_view>& rows, std::size_t columns,
                      bool may_be_sparse = true);

  /// From packed cells of 1 to 10 digits each.
  static Matrix unpack(std::string_view text, std::size_t digits, std::size_t columns,
                       Integer denominator);

  std::size_t rows() const { return starts_.size() - 1; }
  std::size_t columns() const { return columns_; }
  const Integer& denominator() const { return denominator_; }
  /// Every numerator is below 2^bits in magnitude.
  std::size_t bits() const { return bits_; }
  std::size_t stored() const { return starts_.back(); }
  std::size_t stored(std::size_t row) const { return starts_[row + 1] - starts_[row]; }
  bool is_dense() const { return stored() == rows() * columns_; }

  Integer numerator(std::size_t row, std::size_t column) const;
  Rational at(std::size_t row, std::size_t column) const;
  Entries entries(std::size_t row) const;
  /// Calls visit(column, place) for each stored cell of a row; `cell` gives its numerator.
  template <class Visit>
  void for_row(std::size_t row, const Visit& visit) const {
    const bool dense = stored(row) == columns_;
    for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k) {
      visit(dense ? k - starts_[row] : where_[k], k);
    }
  }
  Integer cell(std::size_t place) const;
  /// Calls body(cells) with the vector of all stored numerators, of whatever type they are.
  template <class Body>
  void with_cells(const Body& body) const {
    std::visit(body, cells_);
  }
  /// Adds the numerator at a place times `factor` to `sum`.
  void add_multiple(Integer& sum, std::size_t place, const Integer& factor) const;
  /// The same numbers, with the zeros stored too.
  Matrix dense() &&;
  Matrix select(const Indices& rows) const;
  Matrix transposed() const;

  /// The dot product of the numerators of a's row i and b's row j, which are equally long.
  friend void dot(Integer& result, const Matrix& a, std::size_t i, const Matrix& b, std::size_t j);

 private:
  template <class Cell>
  bool read_cells(const std::vector<std::string_view>& rows);
  /// For numerators whose rows each have the denominator of their text.
  Matrix over_common_denominator(const std::vector<std::string_view>& texts) &&;

  std::size_t columns_ = 0;
  /// Row i is cells starts_[i] … starts_[i + 1] − 1. If there are fewer of them than columns,
  /// `where_` holds their columns at the same positions.
  std::vector<std::size_t> starts_ = {0};
  Indices where_;
  std::variant<std::vector<std::int16_t>, std::vector<std::int32_t>, std::vector<std::int64_t>,
               std::vector<Int128>, std::vector<Integer>>
      cells_;
  std::size_t bits_ = 0;
  Integer denominator_ = 1;
};

/// ABᵀ: the dot products of the rows of A with those of B.
Matrix row_products(const Matrix& a, const Matrix& b);
/// One row: the sum of the rows of `terms`, each times its entry in the single row of `weights`.
Matrix weighted_sum(const Matrix& weights, const Matrix& terms);
/// The diagonal matrix of a single row, whose entries must not be negative.
Matrix nonnegative_diagonal(const Matrix& row);
/// AᵀA.
Matrix column_products(const Matrix& a);
/// The smaller of AᵀA and AAᵀ, which have the same eigenvalues apart from zeros.
Matrix smaller_gram(const Matrix& a);
Matrix scaled_identity(std::size_t n, const Rational& factor);
/// One row.
Matrix row_of(const std::vector<Rational>& values);
std::vector<Rational> values_of(const Matrix& matrix, std::size_t row);
Entries negated(Entries entries);
Rational largest_magnitude(const Matrix& matrix, std::size_t row);
Rational squared_norm(const Matrix& a, std::size_t i);
Rational squared_distance(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j);

}  // namespace hullproof_check
