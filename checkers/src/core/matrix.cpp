#include "matrix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>

#include "product_sum.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

static_assert(GMP_NUMB_BITS == 64);

template <class Cell>
constexpr bool is_big = std::is_same_v<Cell, Integer>;

/// A cell as a read-only GMP integer, without an allocation.
class AsBig {
 public:
  explicit AsBig(const Integer& cell) : value_(cell.get_mpz_t()) {}
  explicit AsBig(Int128 cell) {
    const __uint128_t magnitude = cell < 0 ? -cell : cell;
    limbs_ = {static_cast<mp_limb_t>(magnitude), static_cast<mp_limb_t>(magnitude >> 64)};
    value_ = mpz_roinit_n(&view_, limbs_.data(), cell < 0 ? -2 : 2);
  }
  AsBig(const AsBig&) = delete;
  mpz_srcptr get() const { return value_; }

 private:
  std::array<mp_limb_t, 2> limbs_;
  __mpz_struct view_;
  mpz_srcptr value_;
};

/// The value must fit.
template <class Cell>
Cell as_cell(const Integer& value) {
  if constexpr (is_big<Cell>) {
    return value;
  } else {
    Int128 sum = 0;
    for (std::size_t limb = mpz_size(value.get_mpz_t()); limb-- > 0;) {
      sum = sum << 64 | mpz_getlimbn(value.get_mpz_t(), limb);
    }
    return static_cast<Cell>(sgn(value) * sum);
  }
}

/// A stored row; `where` is null if it is dense.
template <class Cell>
struct Slice {
  const Cell* cells;
  const std::uint32_t* where;
  std::size_t size;
};

/// Calls add(x, y) on the cells that two rows store in one column. `a` stores no more than `b`.
template <class A, class B, class Add>
void for_common_columns(Slice<A> a, Slice<B> b, const Add& add) {
  for (std::size_t k = 0, other = 0; k < a.size; ++k) {
    if (b.where == nullptr) {
      other = a.where == nullptr ? k : a.where[k];
    } else {
      other = std::lower_bound(b.where + other, b.where + b.size, a.where[k]) - b.where;
      if (other == b.size || b.where[other] != a.where[k]) continue;
    }
    add(a.cells[k], b.cells[other]);
  }
}

template <class Sum, class A, class B>
HULLPROOF_CHECK_WIDE Sum dense_dot(const A* a, const B* b, std::size_t size) {
  Sum sum = 0;
  for (std::size_t k = 0; k < size; ++k) sum += static_cast<Sum>(a[k]) * static_cast<Sum>(b[k]);
  return sum;
}

/// Every partial sum is below 2^bits in magnitude, which selects a type that cannot overflow.
template <class A, class B>
void slice_dot(Integer& result, Slice<A> a, Slice<B> b, std::size_t bits) {
  if constexpr (!is_big<A> && !is_big<B>) {
    if constexpr (sizeof(A) <= 4 && sizeof(B) <= 4) {
      if (a.where == nullptr && bits < 64) {
        result = bits < 32 ? dense_dot<std::int32_t>(a.cells, b.cells, a.size)
                           : dense_dot<std::int64_t>(a.cells, b.cells, a.size);
        return;
      }
    }
    if (bits < 128) {
      Int128 sum = 0;
      for_common_columns(a, b, [&](A x, B y) { sum += Int128{x} * y; });
      mpz_set(result.get_mpz_t(), AsBig(sum).get());
      return;
    }
  }
  ProductSum sum(result);
  for_common_columns(a, b, [&](const A& x, const B& y) { sum.add(x, y); });
  sum.finish();
}

Rational row_product(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j) {
  spend(dot_steps(std::min(a.stored(i), b.stored(j)), a.bits(), b.bits()) +
        dot_steps(16, a.bits() + b.bits(), bits_of(a.denominator()) + bits_of(b.denominator())));
  Integer sum;
  dot(sum, a, i, b, j);
  return fraction(sum, a.denominator() * b.denominator());
}

}  // namespace

Int128 to_machine(const Integer& value) { return as_cell<Int128>(value); }

Integer from_machine(Int128 value) { return Integer(AsBig(value).get()); }

Indices first_indices(std::size_t count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Matrix::Matrix(const std::vector<Entries>& rows, std::size_t columns, Integer denominator)
    : columns_(columns), denominator_(std::move(denominator)) {
  for (const Entries& row : rows) {
    starts_.push_back(stored() + (8 * row.size() >= columns ? columns : row.size()));
    for (const auto& entry : row) bits_ = std::max(bits_, bits_of(entry.second));
  }
  if (!is_dense()) where_.resize(stored());
  const auto fill = [&]<class Cell>(std::vector<Cell>& cells) {
    cells.resize(stored());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const bool dense = stored(i) == columns;
      for (std::size_t k = 0; k < rows[i].size(); ++k) {
        const auto& [column, value] = rows[i][k];
        cells[starts_[i] + (dense ? column : k)] = as_cell<Cell>(value);
        if (!dense) where_[starts_[i] + k] = column;
      }
    }
  };
  if (bits_ >= 16) cells_ = std::vector<std::int32_t>();
  if (bits_ >= 32) cells_ = std::vector<std::int64_t>();
  if (bits_ >= 64) cells_ = std::vector<Int128>();
  if (bits_ >= 128) cells_ = std::vector<Integer>();
  std::visit(fill, cells_);
}

Matrix::Matrix(std::vector<std::int32_t> row)
    : columns_(row.size()), starts_{0, row.size()}, cells_(std::move(row)), bits_(32) {}

Integer Matrix::numerator(std::size_t row, std::size_t column) const {
  std::size_t place = starts_[row] + column;
  if (stored(row) < columns_) {
    const std::uint32_t* where = where_.data();
    place = std::lower_bound(where + starts_[row], where + starts_[row + 1], column) - where;
    if (place == starts_[row + 1] || where[place] != column) return 0;
  }
  return cell(place);
}

Integer Matrix::cell(std::size_t place) const {
  return std::visit([&](const auto& cells) { return Integer(AsBig(cells[place]).get()); }, cells_);
}

void Matrix::add_multiple(Integer& sum, std::size_t place, const Integer& factor) const {
  with_cells([&](const auto& cells) {
    mpz_addmul(sum.get_mpz_t(), AsBig(cells[place]).get(), factor.get_mpz_t());
  });
}

Matrix Matrix::dense() && {
  if (is_dense()) return std::move(*this);
  const auto spread = [&]<class Cell>(std::vector<Cell>& cells) {
    std::vector<Cell> all(rows() * columns_);
    for (std::size_t i = 0; i < rows(); ++i)
      for_row(i, [&](std::size_t j, std::size_t k) { std::swap(all[i * columns_ + j], cells[k]); });
    cells = std::move(all);
  };
  std::visit(spread, cells_);
  for (std::size_t i = 0; i < starts_.size(); ++i) starts_[i] = i * columns_;
  where_ = {};
  return std::move(*this);
}

Rational Matrix::at(std::size_t row, std::size_t column) const {
  const Integer value = numerator(row, column);
  spend(dot_steps(8, bits_of(value), bits_of(denominator_)));
  return fraction(value, denominator_);
}

Entries Matrix::entries(std::size_t row) const {
  Entries result;
  const auto collect = [&](const auto& cells) {
    for_row(row, [&](std::size_t column, std::size_t k) {
      if (cells[k] != 0) result.emplace_back(column, Integer(AsBig(cells[k]).get()));
    });
  };
  spend(dot_steps(32.0 * stored(row), 1, 1) + dot_steps(stored(row), bits_, 1));
  std::visit(collect, cells_);
  return result;
}

Matrix Matrix::select(const Indices& rows) const {
  double count = 0;
  for (const std::uint32_t row : rows) count += stored(row);
  require_room(count, bits_);
  std::vector<Entries> chosen;
  for (const std::uint32_t row : rows) chosen.push_back(entries(row));
  return {chosen, columns_, denominator_};
}

Matrix Matrix::transposed() const {
  spend(32.0 * columns_);
  std::vector<Entries> result(columns_);
  for (std::size_t i = 0; i < rows(); ++i) {
    for (auto& [column, value] : entries(i)) result[column].emplace_back(i, std::move(value));
  }
  return {result, rows(), denominator_};
}

void dot(Integer& result, const Matrix& a, std::size_t i, const Matrix& b, std::size_t j) {
  if (a.stored(i) > b.stored(j)) return dot(result, b, j, a, i);
  const auto slice = []<class Cell>(const Matrix& m, const std::vector<Cell>& cells,
                                    std::size_t k) {
    const std::size_t start = m.starts_[k];
    const bool dense = m.stored(k) == m.columns_;
    return Slice<Cell>{cells.data() + start, dense ? nullptr : &m.where_[start], m.stored(k)};
  };
  if (a.stored(i) == 0) return mpz_set_ui(result.get_mpz_t(), 0);
  const std::size_t bits = a.bits_ + b.bits_ + std::bit_width(a.stored(i));
  std::visit(
      [&](const auto& left, const auto& right) {
        slice_dot(result, slice(a, left, i), slice(b, right, j), bits);
      },
      a.cells_, b.cells_);
}

Matrix row_products(const Matrix& a, const Matrix& b) {
  const double pairs = 1.0 * a.rows() * b.rows();
  const double products = std::min(1.0 * a.stored() * b.rows(), 1.0 * b.stored() * a.rows());
  spend(32 * pairs + dot_steps(products, a.bits(), b.bits()));
  std::vector<Entries> result(a.rows());
  std::atomic<std::size_t> count = 0;
  for_blocks(a.rows(), 16, [&](std::size_t begin, std::size_t end) {
    Integer sum;
    for (std::size_t j = 0; j < b.rows(); ++j) {
      for (std::size_t i = begin; i < end; ++i) {
        dot(sum, a, i, b, j);
        if (sum == 0) continue;
        result[i].emplace_back(j, sum);
        require_room(++count, a.bits() + b.bits());
      }
    }
  });
  return {result, b.rows(), a.denominator() * b.denominator()};
}

Matrix weighted_sum(const Matrix& weights, const Matrix& terms) {
  spend(64.0 * terms.stored() + dot_steps(terms.stored(), weights.bits(), terms.bits()));
  require_room(std::min(terms.stored(), terms.columns()), weights.bits() + terms.bits());
  std::map<std::uint32_t, Integer> sums;
  for (const auto& [row, weight] : weights.entries(0)) {
    for (const auto& [column, value] : terms.entries(row))
      mpz_addmul(sums[column].get_mpz_t(), weight.get_mpz_t(), value.get_mpz_t());
  }
  std::erase_if(sums, [](const auto& sum) { return sum.second == 0; });
  return {{Entries(sums.begin(), sums.end())},
          terms.columns(),
          weights.denominator() * terms.denominator()};
}

Matrix nonnegative_diagonal(const Matrix& row) {
  std::vector<Entries> result(row.columns());
  for (const auto& [k, value] : row.entries(0)) {
    if (value < 0) require_that(row.at(0, k), Is::at_least, 0, "entry ", k);
    result[k].emplace_back(k, value);
  }
  return {result, row.columns(), row.denominator()};
}

Matrix column_products(const Matrix& a) {
  const Matrix columns = a.transposed();
  return row_products(columns, columns);
}

Matrix smaller_gram(const Matrix& a) {
  return a.rows() < a.columns() ? row_products(a, a) : column_products(a);
}

Matrix scaled_identity(std::size_t n, const Rational& factor) {
  require_room(n, bits_of(factor));
  std::vector<Entries> rows(n);
  for (std::size_t k = 0; k < n && factor != 0; ++k) rows[k].emplace_back(k, factor.get_num());
  return {rows, n, factor.get_den()};
}

Matrix row_of(const std::vector<Rational>& values) {
  Integer denominator = 1;
  for (const Rational& value : values) {
    spend(dot_steps(16, bits_of(denominator), bits_of(value)));
    denominator = lcm(denominator, value.get_den());
  }
  require_room(values.size(), bits_of(denominator));
  Entries entries;
  for (std::size_t j = 0; j < values.size(); ++j) {
    if (values[j] != 0) entries.emplace_back(j, Integer(values[j] * denominator));
  }
  return {{entries}, values.size(), denominator};
}

std::vector<Rational> values_of(const Matrix& matrix, std::size_t row) {
  require_room(matrix.columns(), bits_of(matrix.denominator()) + matrix.bits());
  std::vector<Rational> values;
  for (std::size_t j = 0; j < matrix.columns(); ++j) values.push_back(matrix.at(row, j));
  return values;
}

Entries negated(Entries entries) {
  for (auto& entry : entries) entry.second = -entry.second;
  return entries;
}

Rational largest_magnitude(const Matrix& matrix, std::size_t row) {
  Integer largest = 0;
  for (const auto& entry : matrix.entries(row))
    largest = std::max<Integer>(largest, abs(entry.second));
  return fraction(largest, matrix.denominator());
}

Rational squared_norm(const Matrix& a, std::size_t i) { return row_product(a, i, a, i); }

Rational squared_distance(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j) {
  return squared_norm(a, i) + squared_norm(b, j) - 2 * row_product(a, i, b, j);
}

}  // namespace hullproof_check
