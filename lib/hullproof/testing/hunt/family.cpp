#include "hullproof/testing/hunt/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using Digits = GridInstance::Digits;

struct Shape {
  std::size_t points;
  std::size_t dimensions;
  std::size_t classes;
  std::size_t units;
  std::size_t second_inputs;
  std::size_t second_units;
};

Integer power(std::size_t base, std::size_t exponent) {
  Integer result;
  mpz_ui_pow_ui(result.get_mpz_t(), base, exponent);
  return result;
}

Integer binomial(const Integer& n, std::size_t k) {
  Integer result;
  mpz_bin_ui(result.get_mpz_t(), n.get_mpz_t(), k);
  return result;
}

CountRange units_of(const std::optional<LayerFamily>& layer) {
  return layer ? layer->units : CountRange{0, 0};
}

/// The shapes that have an instance.
std::vector<Shape> shapes_of(const Family& family) {
  const CountRange units = units_of(family.layer);
  const CountRange second = units_of(family.second_layer);
  std::vector<Shape> shapes;
  for (std::size_t p = family.points.least; p <= family.points.most; ++p) {
    for (std::size_t n = family.dimensions.least; n <= family.dimensions.most; ++n) {
      if (power(family.grid.size(), n) < p) continue;
      for (std::size_t m = family.classes.least; m <= std::min(p, family.classes.most); ++m) {
        for (std::size_t u = units.least; u <= units.most; ++u) {
          const std::size_t outputs = family.layer ? family.layer->outputs(u) : 0;
          for (std::size_t v = second.least; v <= second.most; ++v)
            shapes.push_back({p, n, m, u, outputs, v});
        }
      }
    }
  }
  return shapes;
}

/// Counts up, the last digit fastest. False when it comes round to 0.
bool count_up(std::span<std::uint32_t> digits, std::size_t base) {
  for (std::size_t k = digits.size(); k-- > 0;) {
    if (++digits[k] < base) return true;
    digits[k] = 0;
  }
  return false;
}

/// Makes the points after position k the smallest that still increase. False if there are none.
bool restart_after(std::vector<Digits>& points, std::size_t k, std::size_t base) {
  for (; k + 1 < points.size(); ++k) {
    points[k + 1] = points[k];
    if (!count_up(points[k + 1], base)) return false;
  }
  return true;
}

bool advance_set(std::vector<Digits>& points, std::size_t base) {
  for (std::size_t k = points.size(); k-- > 0;) {
    if (count_up(points[k], base) && restart_after(points, k, base)) return true;
  }
  return false;
}

/// The next labelling in which every class occurs. False after the last, which leaves the first.
bool advance_labels(Digits& labels, std::size_t classes) {
  while (count_up(labels, classes)) {
    if (std::set(labels.begin(), labels.end()).size() == classes) return true;
  }
  for (std::size_t k = 0; k < classes; ++k) labels[labels.size() - classes + k] = k;
  return false;
}

bool advance_units(std::vector<Digits>& units, const std::optional<LayerFamily>& layer) {
  return layer && std::ranges::any_of(units, [&](std::span<std::uint32_t> unit) {
           return count_up(unit.last(1), layer->biases.size()) ||
                  count_up(unit.first(unit.size() - 1), layer->weights.size());
         });
}

Integer count_layers(const std::optional<LayerFamily>& layer, std::size_t inputs,
                     std::size_t units) {
  if (!layer) return 1;
  return power(layer->weights.size(), inputs * units) * power(layer->biases.size(), units);
}

GridInstance first_instance(const Shape& shape, std::size_t base) {
  GridInstance instance{std::vector(shape.points, Digits(shape.dimensions)),
                        Digits(shape.points, shape.classes - 1),
                        std::vector(shape.units, Digits(shape.dimensions + 1)),
                        std::vector(shape.second_units, Digits(shape.second_inputs + 1))};
  restart_after(instance.points, 0, base);
  advance_labels(instance.labels, shape.classes);
  return instance;
}

void require_range(const CountRange& range, std::size_t limit, const char* name) {
  if (range.least < 1 || range.least > range.most || range.most > limit) {
    throw InputError(fmt::format("{} must run upwards within 1 to {}, not from {} to {}", name,
                                 limit, range.least, range.most));
  }
}

bool within(const CountRange& range, std::size_t count) {
  return range.least <= count && count <= range.most;
}

Vector values_at(const Vector& grid, std::span<const std::uint32_t> digits) {
  Vector values;
  for (const std::uint32_t digit : digits) values.push_back(grid[digit]);
  return values;
}

Layer layer_with(const LayerFamily& family, const std::vector<Digits>& units) {
  Layer layer{units[0].size() - 1, {}, family.activation};
  for (const Digits& unit : units) {
    layer.units.push_back(dense_unit(values_at(family.weights, std::span(unit).first(layer.inputs)),
                                     family.biases[unit.back()]));
  }
  return layer;
}

}  // namespace

Vector grid_values(const Rational& from, const Rational& to, const Rational& step) {
  constexpr std::size_t most_values = 10'000;
  if (step <= 0 || from > to) throw InputError("a grid must run upwards, by a positive step");
  if ((to - from) / step >= most_values)
    throw InputError(fmt::format("a grid has at most {} values", most_values));
  Vector values;
  for (Rational value = from; value <= to; value += step) values.push_back(value);
  std::ranges::sort(values, {}, [](const Rational& value) {
    return std::pair<Rational, bool>(abs(value), value < 0);
  });
  return values;
}

void Family::validate() const {
  require_range(dimensions, 8, "dimensions");
  require_range(points, 64, "points");
  require_range(classes, 8, "classes");
  if (layer) require_range(layer->units, 16, "units");
  if (second_layer) require_range(second_layer->units, 16, "the second layer's units");
  if (second_layer && !layer) throw InputError("a family with a second_layer needs a layer too");
  if (!layer && classes.least < 2)
    throw InputError("a family without a layer needs two or more classes");
  if (shapes_of(*this).empty() || count_layers(layer, 1, 1) == 0 ||
      count_layers(second_layer, 1, 1) == 0) {
    throw InputError(
        "the family is empty: each class needs a point, and the points must be distinct points of "
        "the grid");
  }
}

bool Family::contains(const GridInstance& instance) const {
  const std::size_t count = instance.points.size();
  if (!within(points, count) ||
      std::set(instance.points.begin(), instance.points.end()).size() < count)
    return false;
  const std::set labels(instance.labels.begin(), instance.labels.end());
  return within(dimensions, instance.points[0].size()) && within(classes, labels.size()) &&
         *labels.rbegin() + 1 == labels.size() && within(units_of(layer), instance.units.size()) &&
         within(units_of(second_layer), instance.second_units.size());
}

Integer Family::size() const {
  Integer total = 0;
  for (const auto& [p, n, m, u, between, v] : shapes_of(*this)) {
    Integer labellings = 0;
    for (std::size_t unused = 0; unused < m; ++unused) {
      labellings += (unused % 2 == 0 ? 1 : -1) * binomial(m, unused) * power(m - unused, p);
    }
    total += binomial(power(grid.size(), n), p) * labellings * count_layers(layer, n, u) *
             count_layers(second_layer, between, v);
  }
  return total;
}

void Family::enumerate(const std::function<bool(const GridInstance&)>& visit) const {
  for (const Shape& shape : shapes_of(*this)) {
    GridInstance instance = first_instance(shape, grid.size());
    do {
      if (!visit(instance)) return;
    } while (advance_units(instance.units, layer) ||
             advance_units(instance.second_units, second_layer) ||
             advance_labels(instance.labels, shape.classes) ||
             advance_set(instance.points, grid.size()));
  }
}

GridInstance Family::sample(std::uint64_t seed, std::uint64_t index) const {
  std::mt19937_64 random(seed * 0x9e3779b97f4a7c15 + index);
  const auto digits = [&](std::size_t count, std::size_t base) {
    Digits drawn(count);
    for (std::uint32_t& digit : drawn) digit = random() % base;
    return drawn;
  };
  const std::vector<Shape> shapes = shapes_of(*this);
  const Shape& shape = shapes[random() % shapes.size()];
  std::set<Digits> distinct;
  while (distinct.size() < shape.points) distinct.insert(digits(shape.dimensions, grid.size()));
  GridInstance instance{
      {distinct.begin(), distinct.end()}, digits(shape.points, shape.classes), {}};
  for (std::size_t k = 0; k < shape.classes; ++k) instance.labels[k] = k;
  std::ranges::shuffle(instance.labels, random);
  const auto units = [&](const LayerFamily& own, std::size_t inputs, std::size_t count) {
    std::vector<Digits> drawn(count);
    for (Digits& unit : drawn) {
      unit = digits(inputs, own.weights.size());
      unit.push_back(random() % own.biases.size());
    }
    return drawn;
  };
  if (layer) instance.units = units(*layer, shape.dimensions, shape.units);
  if (second_layer)
    instance.second_units = units(*second_layer, shape.second_inputs, shape.second_units);
  return instance;
}

Points Family::points_of(const GridInstance& instance) const {
  std::vector<Vector> rows;
  std::vector<std::string> labels;
  for (std::size_t k = 0; k < instance.points.size(); ++k) {
    rows.push_back(values_at(grid, instance.points[k]));
    labels.emplace_back(1, static_cast<char>('a' + instance.labels[k]));
  }
  return {rows, labels};
}

Network Family::network_of(const GridInstance& instance) const {
  Network network{{layer_with(layer.value(), instance.units)}};
  if (second_layer) network.layers.push_back(layer_with(*second_layer, instance.second_units));
  return network;
}

}  // namespace hullproof
