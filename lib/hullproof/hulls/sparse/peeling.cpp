#include "hullproof/hulls/sparse/peeling.hpp"

#include <array>

namespace hullproof {

Peeling::Peeling(const Selection& all) : all_(all) {
  const std::vector<std::size_t>& starts = all.points.pattern()->starts;
  const Rows& columns = all.points.pattern()->columns;
  const std::size_t n = all.points.dimensions();
  // For each stored number, whether a positive weight helps its row.
  std::vector<std::uint8_t> helps(columns.size());
  std::visit(
      [&](const auto& cells) {
        for (std::size_t k = 0; k < cells.size(); ++k)
          helps[k] = (cells[k] > 0) == (k < starts[all.first.size()]) ? 1 : 0;
      },
      all.points.stored());
  std::vector<std::array<std::uint32_t, 2>> votes(n);
  for (std::size_t k = 0; k < columns.size(); ++k) ++votes[columns[k]][helps[k]];

  // The rows of column j are users[ends[j]] to users[ends[j + 1] − 1].
  std::vector<std::size_t> ends(n + 2);
  for (std::size_t j = 0; j < n; ++j) ends[j + 2] = ends[j + 1] + votes[j][0] + votes[j][1];
  Rows users(columns.size());
  for (std::uint32_t row = 0; row < all.points.size(); ++row) {
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) users[ends[columns[k] + 1]++] = row;
  }

  // Taking the columns in rounds keeps the chains of weights that must outdo each other short.
  Rows free;
  for (std::uint32_t j = 0; j < n; ++j) {
    if (votes[j][0] == 0 || votes[j][1] == 0) free.push_back(j);
  }
  std::vector<bool> gone(all.points.size());
  for (std::size_t next = 0; next < free.size() && peeled_.size() < gone.size(); ++next) {
    const std::uint32_t j = free[next];
    for (const std::uint32_t row : std::span(users).subspan(ends[j], ends[j + 1] - ends[j])) {
      if (gone[row]) continue;
      gone[row] = true;
      for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) {
        std::array<std::uint32_t, 2>& own = votes[columns[k]];
        if (columns[k] == j) peeled_.emplace_back(row, k);
        if (--own[helps[k]] == 0 && own[1 - helps[k]] > 0) free.push_back(columns[k]);
      }
    }
  }
  for (std::uint32_t row = 0; row < gone.size(); ++row) {
    if (!gone[row]) (row < all.first.size() ? first : second).push_back(row);
  }
}

// In reverse order, a weight that grows helps the rows of its own column and meets no other row
// that is right already.
void Peeling::extend(Hyperplane& plane) const {
  const std::vector<std::size_t>& starts = all_.points.pattern()->starts;
  const Rows& columns = all_.points.pattern()->columns;
  const Integer offset = plane.bias * all_.points.denominator();
  const auto raise = [&](const auto& cells) {
    Integer value;
    for (std::size_t turn = peeled_.size(); turn-- > 0;) {
      const auto [row, place] = peeled_[turn];
      value = offset;
      for (std::size_t k = starts[row]; k < starts[row + 1]; ++k) {
        const Integer& weight = plane.weights[columns[k]];
        if (weight != 0) value += weight * cell_integer(cells[k]);
      }
      const int side = row < all_.first.size() ? 1 : -1;
      if (sgn(value) == side) continue;
      const Integer cell = cell_integer(cells[place]);
      plane.weights[columns[place]] += side * sgn(cell) * (abs(value) / abs(cell) + 1);
    }
  };
  std::visit(raise, all_.points.stored());
}

}  // namespace hullproof
