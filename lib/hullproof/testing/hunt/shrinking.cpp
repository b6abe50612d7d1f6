#include "hullproof/testing/hunt/shrinking.hpp"

#include <algorithm>

namespace hullproof {
namespace {

/// Tries an edit of the instance, and keeps it if the result still fails.
using Attempt = std::function<bool(const std::function<void(GridInstance&)>&)>;

void remove_point(GridInstance& it, std::size_t k) {
  const std::uint32_t label = it.labels[k];
  it.points.erase(it.points.begin() + k);
  it.labels.erase(it.labels.begin() + k);
  if (std::ranges::count(it.labels, label) > 0) return;
  for (std::uint32_t& other : it.labels) other -= other > label ? 1 : 0;
}

/// The second layer loses its weights on that unit, which are two after a bidirectional layer.
void remove_unit(GridInstance& it, std::size_t k) {
  const std::size_t count = it.units.size();
  it.units.erase(it.units.begin() + k);
  for (GridInstance::Digits& reader : it.second_units) {
    if (reader.size() - 1 > count) reader.erase(reader.begin() + count + k);
    reader.erase(reader.begin() + k);
  }
}

bool remove_something(const GridInstance& instance, const Attempt& attempt) {
  for (std::size_t k = 0; k < instance.points.size(); ++k) {
    if (attempt([&](GridInstance& it) { remove_point(it, k); })) return true;
  }
  for (std::size_t k = 0; k < instance.units.size(); ++k) {
    if (attempt([&](GridInstance& it) { remove_unit(it, k); })) return true;
  }
  for (std::size_t k = 0; k < instance.second_units.size(); ++k) {
    if (attempt([&](GridInstance& it) { it.second_units.erase(it.second_units.begin() + k); }))
      return true;
  }
  for (std::size_t j = 0; j < instance.points[0].size(); ++j) {
    const auto remove_column = [&](GridInstance& it) {
      for (GridInstance::Digits& point : it.points) point.erase(point.begin() + j);
      for (GridInstance::Digits& unit : it.units) unit.erase(unit.begin() + j);
    };
    if (attempt(remove_column)) return true;
  }
  return false;
}

/// Moves or mirrors a whole column, which keeps the collinear points that a failure may rest on.
bool move_a_column(const Vector& grid, const GridInstance& instance, const Attempt& attempt) {
  for (std::size_t j = 0; j < instance.points[0].size(); ++j) {
    for (const int sign : {1, -1}) {
      for (const GridInstance::Digits& anchor : instance.points) {
        GridInstance moved = instance;
        long change = 0;
        bool on_grid = true;
        for (GridInstance::Digits& point : moved.points) {
          const Rational value = grid[0] + sign * (grid[point[j]] - grid[anchor[j]]);
          const long digit = std::ranges::find(grid, value) - grid.begin();
          on_grid = on_grid && digit < std::ssize(grid);
          change += digit - point[j];
          point[j] = digit;
        }
        if (on_grid && change < 0 && attempt([&](GridInstance& it) { it = moved; })) return true;
      }
    }
  }
  return false;
}

bool lower_digits(const GridInstance& instance,
                  std::vector<GridInstance::Digits> GridInstance::*table, const Attempt& attempt) {
  bool lowered = false;
  for (std::size_t k = 0; k < (instance.*table).size(); ++k) {
    for (std::size_t j = 0; j < (instance.*table)[k].size(); ++j) {
      for (std::uint32_t digit = 0; digit < (instance.*table)[k][j]; digit += 1 + digit / 8) {
        lowered |= attempt([&](GridInstance& it) { (it.*table)[k][j] = digit; });
      }
    }
  }
  return lowered;
}

}  // namespace

void shrink(const Family& family, GridInstance& instance,
            const std::function<bool(const GridInstance&)>& fails) {
  const Attempt attempt = [&](const auto& edit) {
    GridInstance simpler = instance;
    edit(simpler);
    if (!family.contains(simpler) || !fails(simpler)) return false;
    instance = std::move(simpler);
    return true;
  };
  while (remove_something(instance, attempt) || move_a_column(family.grid, instance, attempt) ||
         lower_digits(instance, &GridInstance::points, attempt) ||
         lower_digits(instance, &GridInstance::units, attempt) ||
         lower_digits(instance, &GridInstance::second_units, attempt)) {
  }
}

}  // namespace hullproof
