#include "hullproof/model/sparse_points.hpp"

#include <algorithm>
#include <bit>

namespace hullproof {
namespace {

/// Replaces each column by its place among those that occur, and returns those.
Rows renumber_columns(Rows& columns, std::size_t dimensions) {
  Rows used;
  if (dimensions / 64 > columns.size()) {
    used = columns;
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& column : columns)
      column = std::ranges::lower_bound(used, column) - used.begin();
    return used;
  }
  // A bit for each column takes no more room than the list here, and saves the sort.
  std::vector<std::uint64_t> occurs(dimensions / 64 + 1);
  for (const std::uint32_t column : columns) occurs[column / 64] |= std::uint64_t{1} << column % 64;
  Rows before(occurs.size());
  for (std::size_t word = 0; word < occurs.size(); ++word) {
    before[word] = used.size();
    for (std::uint64_t bits = occurs[word]; bits != 0; bits &= bits - 1)
      used.push_back(64 * word + std::countr_zero(bits));
  }
  for (std::uint32_t& column : columns) {
    const std::uint64_t lower = (std::uint64_t{1} << column % 64) - 1;
    column = before[column / 64] + std::popcount(occurs[column / 64] & lower);
  }
  return used;
}

template <class Before>
Rows first_of_equals(std::size_t count, const Before& before) {
  Rows order = run_of_rows(count);
  std::ranges::stable_sort(order, before);
  Rows first(count);
  for (std::size_t k = 0; k < count; ++k) {
    const bool is_new = k == 0 || before(order[k - 1], order[k]);
    first[order[k]] = is_new ? order[k] : first[order[k - 1]];
  }
  return first;
}

}  // namespace

bool fits_in_full(const Coordinates& points) {
  return points.pattern() == nullptr || (points.dimensions() <= max_dimensions &&
                                         points.size() * points.dimensions() <= max_numbers);
}

Coordinates in_full(const Coordinates& points) {
  // The selection has a store of its own for the full cells, which goes with it.
  return {points.dimensions(), points.select(run_of_rows(points.size())).cells(),
          points.denominator()};
}

Coordinates in_better_form(Coordinates points) {
  const std::size_t all = points.size() * points.dimensions();
  const bool pays = all > (1 << 18) && all > 8 * points.pattern()->columns.size();
  if (pays || !fits_in_full(points)) return points;
  return {points.dimensions(), points.cells(), points.denominator()};
}

std::vector<std::pair<std::size_t, Rational>> entries_of(const Coordinates& points,
                                                         std::size_t row) {
  const Coordinates::Pattern* pattern = points.pattern();
  const std::size_t begin = pattern != nullptr ? pattern->starts[row] : row * points.dimensions();
  const std::size_t end =
      pattern != nullptr ? pattern->starts[row + 1] : begin + points.dimensions();
  std::vector<std::pair<std::size_t, Rational>> entries;
  const auto gather = [&](const auto& cells) {
    for (std::size_t k = begin; k < end; ++k) {
      if (cells[k] == 0) continue;
      entries.emplace_back(pattern != nullptr ? pattern->columns[k] : k - begin,
                           fraction(cell_integer(cells[k]), points.denominator()));
    }
  };
  std::visit(gather, points.stored());
  return entries;
}

Compacted compacted(const Coordinates& points, std::span<const std::uint32_t> rows) {
  const Coordinates::Pattern& all = *points.pattern();
  Coordinates::Pattern own;
  std::size_t count = 0;
  for (const std::size_t row : rows) count += all.starts[row + 1] - all.starts[row];
  own.columns.reserve(count);
  const auto gather = [&]<class Cell>(const std::vector<Cell>& cells) -> Coordinates::Cells {
    std::vector<Cell> chosen;
    chosen.reserve(count);
    for (const std::size_t row : rows) {
      for (std::size_t k = all.starts[row]; k < all.starts[row + 1]; ++k) {
        if (cells[k] == 0) continue;
        chosen.push_back(cells[k]);
        own.columns.push_back(all.columns[k]);
      }
      own.starts.push_back(chosen.size());
    }
    return chosen;
  };
  Coordinates::Cells cells = std::visit(gather, points.stored());
  Rows used = renumber_columns(own.columns, points.dimensions());
  if (used.empty()) used = {0};
  return {{used.size(), std::move(own), std::move(cells), points.denominator()}, used};
}

Rows first_equal_rows(const Coordinates& points) {
  const std::size_t n = points.dimensions();
  const auto among_dense = [&](const auto& cells) {
    return first_of_equals(points.size(), [&, all = cells.data()](std::size_t a, std::size_t b) {
      return std::lexicographical_compare(all + a * n, all + (a + 1) * n, all + b * n,
                                          all + (b + 1) * n);
    });
  };
  if (points.pattern() == nullptr) return std::visit(among_dense, points.stored());
  const Coordinates plain = compacted(points, run_of_rows(points.size())).points;
  const std::vector<std::size_t>& starts = plain.pattern()->starts;
  const Rows& columns = plain.pattern()->columns;
  const auto among_sparse = [&](const auto& cells) {
    return first_of_equals(points.size(), [&](std::size_t a, std::size_t b) {
      std::size_t j = starts[b];
      for (std::size_t i = starts[a]; i < starts[a + 1] && j < starts[b + 1]; ++i, ++j) {
        if (columns[i] != columns[j]) return columns[i] < columns[j];
        if (cells[i] != cells[j]) return static_cast<bool>(cells[i] < cells[j]);
      }
      return j < starts[b + 1];
    });
  };
  return std::visit(among_sparse, plain.stored());
}

}  // namespace hullproof
