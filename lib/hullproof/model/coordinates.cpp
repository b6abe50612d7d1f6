#include "hullproof/model/coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

template <class Cell>
std::vector<Cell> narrowed(const IntegerVector& numerators) {
  std::vector<Cell> cells;
  cells.reserve(numerators.size());
  for (const Integer& value : numerators) cells.push_back(low_word<Cell>(value));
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

struct Coordinates::Sparse {
  Pattern pattern;
  std::once_flag once;
  Cells in_full;
};

Coordinates::Coordinates(std::size_t dimensions, Pattern pattern, Cells stored, Integer denominator)
    : Coordinates(1, std::move(stored), std::move(denominator)) {
  const auto& [starts, columns] = pattern;
  bool fits = dimensions > 0 && !starts.empty() && starts.front() == 0 && starts.back() == size_ &&
              columns.size() == size_ && std::ranges::is_sorted(starts);
  for (std::size_t row = 0; fits && row + 1 < starts.size(); ++row) {
    for (std::size_t k = starts[row]; fits && k < starts[row + 1]; ++k) {
      fits = columns[k] < dimensions && (k == starts[row] || columns[k - 1] < columns[k]);
    }
  }
  if (!fits) throw InputError("the pattern of the sparse points does not fit their numbers");
  dimensions_ = dimensions;
  size_ = starts.size() - 1;
  sparse_ = std::make_shared<Sparse>();
  sparse_->pattern = std::move(pattern);
}

const Coordinates::Pattern* Coordinates::pattern() const {
  return sparse_ ? &sparse_->pattern : nullptr;
}

const Coordinates::Cells& Coordinates::written_out() const {
  if (size_ * dimensions_ > max_numbers) {
    throw InputError(
        fmt::format("this needs the sparse points in full, and {} rows of {} numbers are past the "
                    "limit of {} numbers",
                    size_, dimensions_, max_numbers));
  }
  const Pattern& places = sparse_->pattern;
  const auto spread = [&]<class Cell>(const std::vector<Cell>& stored) -> Cells {
    std::vector<Cell> all(size_ * dimensions_);
    for (std::size_t row = 0; row < size_; ++row) {
      for (std::size_t k = places.starts[row]; k < places.starts[row + 1]; ++k) {
        all[row * dimensions_ + places.columns[k]] = stored[k];
      }
    }
    return all;
  };
  std::call_once(sparse_->once, [&] { sparse_->in_full = std::visit(spread, cells_); });
  return sparse_->in_full;
}

Coordinates::Coordinates(const std::vector<Vector>& rows) : Coordinates(from_rows(rows)) {}

Integer Coordinates::numerator(std::size_t row, std::size_t column) const {
  std::size_t place = row * dimensions_ + column;
  if (sparse_) {
    const auto& [starts, columns] = sparse_->pattern;
    const std::uint32_t* first = columns.data();
    place = std::lower_bound(first + starts[row], first + starts[row + 1], column) - first;
    if (place == starts[row + 1] || columns[place] != column) return 0;
  }
  return std::visit([&](const auto& all) -> Integer { return cell_integer(all[place]); }, cells_);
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
  if (sparse_) {
    const Pattern& all = sparse_->pattern;
    Pattern places;
    const auto gather = [&]<class Cell>(const std::vector<Cell>& stored) -> Cells {
      std::vector<Cell> chosen;
      for (const std::size_t row : rows) {
        for (std::size_t k = all.starts[row]; k < all.starts[row + 1]; ++k) {
          chosen.push_back(stored[k]);
          places.columns.push_back(all.columns[k]);
        }
        places.starts.push_back(chosen.size());
      }
      return chosen;
    };
    Cells chosen = std::visit(gather, cells_);
    return {dimensions_, std::move(places), std::move(chosen), denominator_};
  }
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

Rows run_of_rows(std::size_t count, std::size_t start) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), start);
  return rows;
}

}  // namespace hullproof
