#include "hullproof/hulls/projection.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/hulls/prefetch.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

template <class Cell>
void add_product(Integer& sum, const Integer& weight, const Cell& cell) {
  if constexpr (sizeof(Cell) > sizeof(long)) {
    mpz_addmul(sum.get_mpz_t(), weight.get_mpz_t(), cell_integer(cell).get_mpz_t());
  } else if (cell > 0) {
    mpz_addmul_ui(sum.get_mpz_t(), weight.get_mpz_t(), cell);
  } else if (cell < 0) {
    mpz_submul_ui(sum.get_mpz_t(), weight.get_mpz_t(), -static_cast<unsigned long>(cell));
  }
}

template <class Sum, class Cell>
Extent machine_extent(const std::vector<Cell>& cells, RowSpan rows, const IntegerVector& normal) {
  const std::size_t n = normal.size();
  std::vector<std::int64_t> weights;
  for (const Integer& weight : normal) weights.push_back(weight.get_si());
  Sum lowest = 0;
  Sum highest = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    prefetch_later_row(cells.data(), rows, k, n);
    const Cell* point = &cells[rows[k] * n];
    Sum sum = 0;
#pragma GCC unroll 4
    for (std::size_t j = 0; j < n; ++j) sum += Sum{weights[j]} * point[j];
    if (k == 0 || sum < lowest) lowest = sum;
    if (k == 0 || sum > highest) highest = sum;
  }
  return {to_integer(lowest), to_integer(highest)};
}

/// Whether every cell of these rows is below 2^bits in magnitude.
bool fits(const std::vector<Int128>& cells, RowSpan rows, std::size_t n, std::size_t bits) {
  const Int128 limit = Int128{1} << bits;
  return std::ranges::all_of(rows, [&](std::size_t row) {
    return std::all_of(&cells[row * n], &cells[row * n] + n,
                       [&](Int128 cell) { return -limit < cell && cell < limit; });
  });
}

}  // namespace

IntegerVector project(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal) {
  const std::size_t n = normal.size();
  IntegerVector values(rows.size());
  if (const Coordinates::Pattern* pattern = coordinates.pattern()) {
    const auto fill_sparse = [&](const auto& cells) {
      for (std::size_t k = 0; k < rows.size(); ++k) {
        for (std::size_t at = pattern->starts[rows[k]]; at < pattern->starts[rows[k] + 1]; ++at)
          add_product(values[k], normal[pattern->columns[at]], cells[at]);
      }
    };
    std::visit(fill_sparse, coordinates.stored());
    return values;
  }
  const auto fill = [&](const auto& cells) {
    parallel_blocks(rows.size(), 1 + 50'000 / n, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) {
        for (std::size_t j = 0; j < n; ++j)
          add_product(values[k], normal[j], cells[rows[k] * n + j]);
      }
    });
  };
  std::visit(fill, coordinates.cells());
  return values;
}

Extent extent(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal) {
  if (rows.size() > 100'000) {
    const std::array halves = {rows.first(rows.size() / 2), rows.subspan(rows.size() / 2)};
    std::array<Extent, 2> found;
    parallel_for(2, [&](std::size_t k) { found[k] = extent(coordinates, halves[k], normal); });
    return {std::min(found[0].lowest, found[1].lowest),
            std::max(found[0].highest, found[1].highest)};
  }
  const auto in_long_integers = [&]() -> Extent {
    const IntegerVector values = project(coordinates, rows, normal);
    const auto [lowest, highest] = std::ranges::minmax_element(values);
    return {*lowest, *highest};
  };
  if (coordinates.pattern() != nullptr) return in_long_integers();
  std::size_t bits = 0;
  for (const Integer& weight : normal) bits = std::max(bits, bit_length(weight));
  // A sum is below 2^bits times the largest cell.
  bits += std::bit_width(normal.size());
  const Coordinates::Cells& cells = coordinates.cells();
  if (bits < 64) {
    if (const auto* narrow = std::get_if<std::vector<std::int16_t>>(&cells)) {
      return bits < 48 ? machine_extent<std::int64_t>(*narrow, rows, normal)
                       : machine_extent<Int128>(*narrow, rows, normal);
    }
    if (const auto* words = std::get_if<std::vector<std::int64_t>>(&cells)) {
      return machine_extent<Int128>(*words, rows, normal);
    }
    const auto* wide = std::get_if<std::vector<Int128>>(&cells);
    if (wide != nullptr && fits(*wide, rows, normal.size(), 126 - bits)) {
      return machine_extent<Int128>(*wide, rows, normal);
    }
  }
  return in_long_integers();
}

Rational squared_width(const Coordinates& coordinates, const IntegerVector& normal,
                       const Integer& gap) {
  if (gap <= 0) return 0;
  const Integer& denominator = coordinates.denominator();
  return fraction(gap * gap, sum_of_squares(normal) * denominator * denominator);
}

Rational squared_band(const Coordinates& coordinates, RowSpan first, RowSpan second,
                      const IntegerVector& normal) {
  const Integer above = extent(coordinates, first, normal).lowest;
  return squared_width(coordinates, normal, above - extent(coordinates, second, normal).highest);
}

Band::Band(const Coordinates& coordinates, const IntegerVector& normal, Integer low, Integer high)
    : coordinates_(coordinates), normal_(normal), low_(std::move(low)), high_(std::move(high)) {}

std::int8_t Band::side_of(RowSpan rows) const {
  bool above = true;
  bool below = true;
  // Most sets that straddle the band show it in their first few rows.
  for (std::size_t count = 32; !rows.empty() && (above || below); count *= 4) {
    count = std::min(count, rows.size());
    const Extent range = extent(coordinates_, rows.first(count), normal_);
    above = above && range.lowest >= high_;
    below = below && range.highest <= low_;
    rows = rows.subspan(count);
  }
  return above ? 1 : below ? -1 : 0;
}

Hyperplane hyperplane_within(const Coordinates& coordinates, IntegerVector normal,
                             const Integer& below, const Integer& above) {
  const Rational middle = fraction(above + below, 2 * coordinates.denominator());
  const Rational reach = fraction(above - below, 4 * coordinates.denominator());
  // Rounding to a multiple of 2^step moves by half of that at most, so the loop ends in a few
  // turns.
  // The lengths give the logarithm of `reach` to within 1, and a start above that finds the
  // roundest threshold.
  long step = binary_exponent(reach) + 4;
  Rational threshold = 0;
  for (; abs(threshold - middle) > reach; --step) {
    threshold = nearest_multiple(middle, power_of_two(step));
  }
  for (Integer& weight : normal) weight *= threshold.get_den();
  return {std::move(normal), -threshold.get_num()};
}

std::optional<Hyperplane> hyperplane_along(const Coordinates& coordinates, RowSpan first,
                                           RowSpan second, IntegerVector normal) {
  make_primitive(normal);
  const Integer above = extent(coordinates, first, normal).lowest;
  const Integer below = extent(coordinates, second, normal).highest;
  if (above <= below) return std::nullopt;
  return hyperplane_within(coordinates, std::move(normal), below, above);
}

}  // namespace hullproof
