#include "hullproof/model/coordinates.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

template <class Cell>
std::vector<Cell> narrowed(const IntegerVector& numerators) {
  std::vector<Cell> cells;
  cells.reserve(numerators.size());
  for (const Integer& value : numerators) {
    const Int128 magnitude =
        (Int128{mpz_getlimbn(value.get_mpz_t(), 1)} << 64) | mpz_getlimbn(value.get_mpz_t(), 0);
    cells.push_back(static_cast<Cell>(value < 0 ? -magnitude : magnitude));
  }
  return cells;
}

Coordinates from_rows(const std::vector<Vector>& rows) {
  if (rows.empty()) throw InputError("there are no points");
  Vector values;
  for (const Vector& row : rows) {
    if (row.size() != rows[0].size()) throw InputError("the points differ in length");
    values.insert(values.end(), row.begin(), row.end());
  }
  ScaledVector scaled = over_common_denominator(values);
  return {rows[0].size(), narrowest_cells(std::move(scaled.numerators)), scaled.denominator};
}

}  // namespace

Coordinates::Cells narrowest_cells(IntegerVector numerators) {
  std::size_t bits = 0;
  for (const Integer& value : numerators) bits = std::max(bits, bit_length(value));
  if (bits < 16) return narrowed<std::int16_t>(numerators);
  if (bits < 64) return narrowed<std::int64_t>(numerators);
  if (bits < 128) return narrowed<Int128>(numerators);
  return numerators;
}

Coordinates::Coordinates(std::size_t dimensions, Cells cells, Integer denominator)
    : dimensions_(dimensions), cells_(std::move(cells)), denominator_(std::move(denominator)) {
  const std::size_t count = std::visit([](const auto& all) { return all.size(); }, cells_);
  if (dimensions == 0) throw InputError("the points have no coordinates");
  if (count % dimensions != 0) throw InputError("the points differ in length");
  if (denominator_ <= 0) throw InputError("the points' denominator is not positive");
  size_ = count / dimensions;
}

Coordinates::Coordinates(const std::vector<Vector>& rows) : Coordinates(from_rows(rows)) {}

Integer Coordinates::numerator(std::size_t row, std::size_t column) const {
  return std::visit(
      [&](const auto& all) -> Integer { return cell_integer(all[row * dimensions_ + column]); },
      cells_);
}

IntegerVector Coordinates::numerators(std::size_t row) const {
  IntegerVector result(dimensions_);
  for (std::size_t j = 0; j < dimensions_; ++j) result[j] = numerator(row, j);
  return result;
}

Vector Coordinates::point(std::size_t row) const {
  Vector result(dimensions_);
  for (std::size_t j = 0; j < dimensions_; ++j) {
    result[j] = fraction(numerator(row, j), denominator_);
  }
  return result;
}

Coordinates Coordinates::select(std::span<const std::uint32_t> rows) const {
  const auto pick = [&]<class Cell>(const std::vector<Cell>& all) -> Cells {
    std::vector<Cell> chosen;
    chosen.reserve(rows.size() * dimensions_);
    for (const std::size_t row : rows) {
      const auto start = all.begin() + row * dimensions_;
      chosen.insert(chosen.end(), start, start + dimensions_);
    }
    return chosen;
  };
  return {dimensions_, std::visit(pick, cells_), denominator_};
}

}  // namespace hullproof
