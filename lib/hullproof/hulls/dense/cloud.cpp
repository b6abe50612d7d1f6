#include "hullproof/hulls/dense/cloud.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/hulls/sparse/sparse_cloud.hpp"
#include "hullproof/run/large_memory.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A few hundred microseconds of work, beside which starting a task costs nothing.
constexpr std::size_t cells_a_task = 1 << 19;

/// The median of a sample of each column: exact, and 0 for a column that is mostly 0.
template <class Cell>
std::vector<Cell> column_centres(const std::vector<Cell>& cells, std::size_t n) {
  const std::size_t count = cells.size() / n;
  std::vector<Cell> centres;
  // Odd, so that the median is a cell. A centre only has to remove an offset, so few rows do.
  std::vector<Cell> sample(std::min<std::size_t>(count, 63));
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t k = 0; k < sample.size(); ++k) {
      sample[k] = cells[k * count / sample.size() * n + j];
    }
    std::nth_element(sample.begin(), sample.begin() + sample.size() / 2, sample.end());
    centres.push_back(sample[sample.size() / 2]);
  }
  return centres;
}

template <class Cell>
std::vector<long> column_exponents(const std::vector<Cell>& cells,
                                   const std::vector<Cell>& centres) {
  const std::size_t n = centres.size();
  std::vector<Cell> lowest = centres;
  std::vector<Cell> highest = centres;
  for (std::size_t start = 0; start < cells.size(); start += n) {
#pragma omp simd
    for (std::size_t j = 0; j < n; ++j) {
      const Cell& cell = cells[start + j];
      lowest[j] = cell < lowest[j] ? cell : lowest[j];
      highest[j] = cell > highest[j] ? cell : highest[j];
    }
  }
  std::vector<long> exponents;
  for (std::size_t j = 0; j < n; ++j) {
    exponents.push_back(bit_length(cell_integer(highest[j]) - cell_integer(lowest[j])));
  }
  return exponents;
}

/// The length of the least distance from a column's centre to another of its values; 0 if none.
template <class Cell>
long nearest_exponent(const std::vector<Cell>& cells, std::size_t n, std::size_t column,
                      const Cell& centre) {
  const Cell* below = nullptr;
  const Cell* above = nullptr;
  for (std::size_t k = column; k < cells.size(); k += n) {
    if (cells[k] < centre && (below == nullptr || cells[k] > *below)) below = &cells[k];
    if (cells[k] > centre && (above == nullptr || cells[k] < *above)) above = &cells[k];
  }
  const auto length = [&](const Cell* cell) -> long {
    return cell == nullptr ? 0 : bit_length(cell_integer(*cell) - cell_integer(centre));
  };
  return below == nullptr || above == nullptr ? length(below) + length(above)
                                              : std::min(length(below), length(above));
}

double scaled_difference(const Integer& cell, const Integer& centre, long exponent, double) {
  thread_local Integer difference;
  difference = cell - centre;
  return scaled_double(difference, exponent);
}

/// The magnitude of a difference always fits the unsigned type.
double scaled_difference(Int128 cell, Int128 centre, long, double scale) {
  const __uint128_t magnitude = cell >= centre ? static_cast<__uint128_t>(cell) - centre
                                               : static_cast<__uint128_t>(centre) - cell;
  const double rounded = magnitude >> 63 == 0
                             ? static_cast<double>(static_cast<std::int64_t>(magnitude))
                             : static_cast<double>(magnitude);
  return cell >= centre ? rounded * scale : -rounded * scale;
}

double scaled_difference(std::int64_t cell, std::int64_t centre, long exponent, double scale) {
  std::int64_t difference = 0;
  return __builtin_sub_overflow(cell, centre, &difference)
             ? scaled_difference(Int128{cell}, Int128{centre}, exponent, scale)
             : static_cast<double>(difference) * scale;
}

double scaled_difference(std::int16_t cell, std::int16_t centre, long, double scale) {
  return (cell - centre) * scale;
}

}  // namespace

template <class Cell>
void Cloud::store(std::span<const Cell> cells, const Cell* centres, std::size_t first) {
  const std::size_t n = dimensions();
  const auto fill = [&](auto* out) {
    parallel_blocks(
        cells.size() / n, 1 + cells_a_task / n, [&](std::size_t begin, std::size_t end) {
          for (std::size_t start = begin * n; start < end * n; start += n) {
            for (std::size_t j = 0; j < n; ++j)
              out[start + j] =
                  scaled_difference(cells[start + j], centres[j], exponents_[j], scales_[j]);
          }
        });
  };
  singles_.empty() ? fill(&rounded_[first * n]) : fill(&singles_[first * n]);
}

Cloud::Cloud(const Coordinates& coordinates, RowSpan focus) : exact_(&coordinates) {
  const std::size_t n = coordinates.dimensions();
  // Narrow sparse points are written out, for the sake of the searches that whiten them.
  if (coordinates.pattern() != nullptr && (n > 1024 || coordinates.size() * n > (1 << 27))) {
    sparse_ = std::make_shared<const SparseCloud>(coordinates);
    exponents_.resize(sparse_->dimensions());
    return;
  }
  const auto build = [&]<class Cell>(const std::vector<Cell>& cells) {
    std::vector<Cell> near;
    for (const std::size_t row : focus)
      near.insert(near.end(), &cells[row * n], &cells[row * n] + n);
    const std::vector<Cell> centres = column_centres(focus.empty() ? cells : near, n);
    exponents_ = column_exponents(focus.empty() ? cells : near, centres);
    for (std::size_t j = 0; j < n && !focus.empty(); ++j) {
      if (exponents_[j] == 0) exponents_[j] = nearest_exponent(cells, n, j, centres[j]);
    }
    for (const long exponent : exponents_) scales_.push_back(std::scalbln(1.0, -exponent));
    if constexpr (std::is_same_v<Cell, std::int16_t>) {
      // Long rows of pixels are read in place: a quarter of the memory traffic of doubles outweighs
      // the conversion.
      if (n >= 64) {
        compact_ = cells.data();
        offsets_.assign(centres.begin(), centres.end());
        return;
      }
    }
    resize_large(rounded_, cells.size());
    store<Cell>(cells, centres.data(), 0);
  };
  std::visit(build, coordinates.cells());
}

void Cloud::load(std::size_t row, double* out) const {
  const std::size_t n = dimensions();
  if (sparse_) {
    std::fill_n(out, n, 0.0);
    return sparse_->add(row, 1, out);
  }
  if (compact_ == nullptr) {
    singles_.empty() ? std::copy_n(&rounded_[row * n], n, out)
                     : std::copy_n(&singles_[row * n], n, out);
    return;
  }
#pragma omp simd
  for (std::size_t j = 0; j < n; ++j) out[j] = (compact_[row * n + j] - offsets_[j]) * scales_[j];
}

void Cloud::project(RowSpan rows, const double* direction, double* out) const {
  const std::size_t n = dimensions();
  if (sparse_) {
    for (std::size_t k = 0; k < rows.size(); ++k) out[k] = sparse_->dot(rows[k], direction);
  } else if (rows.size() > 1 + cells_a_task / n) {
    parallel_blocks(rows.size(), 1 + cells_a_task / n, [&](std::size_t begin, std::size_t end) {
      project(rows.subspan(begin, end - begin), direction, out + begin);
    });
  } else if (!singles_.empty()) {
    row_dots(singles_.data(), rows, {direction, n}, out);
  } else if (compact_ == nullptr) {
    row_dots(rounded_.data(), rows, {direction, n}, out);
  } else {
    std::vector<double> raw(n);
    for (std::size_t j = 0; j < n; ++j) raw[j] = direction[j] * scales_[j];
    const double offset = std::inner_product(raw.begin(), raw.end(), offsets_.begin(), 0.0);
    row_dots(compact_, rows, raw, out);
    for (std::size_t k = 0; k < rows.size(); ++k) out[k] -= offset;
  }
}

void Cloud::accumulate(RowSpan rows, const double* factors, double* sum) const {
  const std::size_t n = dimensions();
  if (sparse_) {
    for (std::size_t k = 0; k < rows.size(); ++k) sparse_->add(rows[k], factors[k], sum);
    return;
  }
  if (!singles_.empty()) return add_rows(singles_.data(), rows, factors, {sum, n});
  if (compact_ == nullptr) return add_rows(rounded_.data(), rows, factors, {sum, n});
  std::vector<double> raw(n);
  add_rows(compact_, rows, factors, raw);
  const double total = std::accumulate(factors, factors + rows.size(), 0.0);
  for (std::size_t j = 0; j < n; ++j) sum[j] += (raw[j] - total * offsets_[j]) * scales_[j];
}

IsometricCloud::IsometricCloud(const Coordinates& coordinates) {
  exact_ = &coordinates;
  choose_unit(coordinates);
  resize_large(rounded_, coordinates.size() * dimensions());
  store_block(coordinates, 0, 0);
  bound_error(coordinates.size());
}

IsometricCloud::IsometricCloud(std::size_t count, std::size_t dimensions,
                               const std::function<Coordinates(const Rows&)>& select) {
  // Half a gigabyte of doubles.
  const std::size_t cells = count * dimensions;
  cells <= 1 << 26 ? rounded_.resize(cells) : singles_.resize(cells);
  const auto after_origin = [&](std::size_t begin, std::size_t end) {
    Rows rows = run_of_rows(end - begin, begin);
    rows.insert(rows.begin(), 0);
    return select(rows);
  };
  choose_unit(after_origin(count - std::min<std::size_t>(count, 16), count));
  // A block's exact points take some 50 MB.
  parallel_blocks(count, 16 + (1 << 20) / dimensions, [&](std::size_t begin, std::size_t end) {
    store_block(after_origin(begin, end), 1, begin);
  });
  bound_error(count);
}

void IsometricCloud::choose_unit(const Coordinates& sample) {
  const std::size_t n = sample.dimensions();
  const auto widest = [&]<class Cell>(const std::vector<Cell>& cells) {
    return std::ranges::max(column_exponents<Cell>(cells, {cells.begin(), cells.begin() + n}));
  };
  const long exponent = std::visit(widest, sample.cells());
  exponents_.assign(n, exponent);
  scales_.assign(n, std::scalbln(1.0, -exponent));
  origin_ = sample.point(0);
  unit_ = power_of_two(exponent) / sample.denominator();
}

void IsometricCloud::store_block(const Coordinates& block, std::size_t skipped, std::size_t first) {
  const auto rest = [&]<class Cell>(const std::vector<Cell>& cells) {
    store(std::span(cells).subspan(skipped * dimensions()), cells.data(), first);
  };
  std::visit(rest, block.cells());
}

void IsometricCloud::bound_error(std::size_t count) {
  std::vector<double> point(dimensions());
  double longest = 0;
  for (std::size_t row = 0; row < count; ++row) {
    load(row, point.data());
    longest = std::max(longest, std::inner_product(point.begin(), point.end(), point.begin(), 0.0));
  }
  // One rounding of each coordinate, and one for each term of a sum, of which a mean of nearest
  // points has at most dimensions + 2. The last term stands for underflow.
  const double relative = (singles_.empty() ? 0 : 0x1p-23) + (dimensions() + 8.0) * 0x1p-51;
  error_ = relative * std::sqrt(longest) + 0x1p-100;
}

}  // namespace hullproof
