#include "hullproof/paper/constructions/indicators.hpp"

#include <algorithm>

#include "hullproof/hulls/projection.hpp"
#include "hullproof/paper/cascade/cascade.hpp"
#include "hullproof/paper/constructions/ramp.hpp"
#include "hullproof/paper/decomposition/small_decomposition.hpp"

namespace hullproof {
namespace {

Overlap same_point(std::uint32_t inside, std::uint32_t outside) {
  return {single_point(inside), single_point(outside)};
}

std::optional<Overlap> shared_point(const Points& two_classes, const RepeatedPoints& repeats) {
  if (repeats.shared().empty()) return std::nullopt;
  const auto [first, second] = repeats.shared().front();
  return two_classes.labels()[first] == 0 ? same_point(first, second) : same_point(second, first);
}

/// 1 − the sum of `count` inputs from `first` on.
Unit one_less_the_sum(std::size_t first, std::size_t count) {
  Unit unit{{}, 1};
  for (std::size_t k = 0; k < count; ++k) unit.terms.push_back({first + k, -1});
  return unit;
}

/// The largest difference in a coordinate to the nearest of the others.
Integer room_around(const IntegerVector& point, const std::vector<IntegerVector>& others) {
  std::optional<Integer> least;
  for (const IntegerVector& other : others) {
    Integer distance = 0;
    for (std::size_t j = 0; j < point.size() && (!least || distance < *least); ++j) {
      distance = std::max<Integer>(distance, abs(point[j] - other[j]));
    }
    if (!least || distance < *least) least = distance;
  }
  return least.value_or(1);
}

/// Two units a coordinate, all 0 on the cell of this side that holds the point. At twice the side
/// from the point, one of them is at least 1.
void add_cube_faces(Layer& faces, const Vector& point, const Rational& side) {
  for (std::size_t j = 0; j < point.size(); ++j) {
    const Integer cell = nearest_integer(point[j] / side - Rational(1, 2));
    faces.units.push_back({{{j, -1 / side}}, cell});
    faces.units.push_back({{{j, 1 / side}}, -cell - 1});
  }
}

}  // namespace

Points against_the_rest(const Points& points, std::uint32_t label) {
  points.require_two_classes();
  std::vector<std::uint32_t> labels;
  for (const std::uint32_t own : points.labels()) labels.push_back(own == label ? 0 : 1);
  return {points.coordinates(), std::move(labels), {"0", "1"}};
}

Indicator half_space(const Points& points, std::uint32_t label, const Budget& budget) {
  points.require_two_classes();
  const Coordinates& coordinates = points.coordinates();
  const Rows rest = points.rows_outside(label);
  const Separation separation = separate(coordinates, points.rows_of(label), rest, budget);
  if (const auto* overlap = std::get_if<Overlap>(&separation)) return *overlap;
  if (std::holds_alternative<Undecided>(separation)) throw OutOfTime();
  const IntegerVector& normal = std::get<Hyperplane>(separation).weights;
  Layer hinges{points.dimensions(), {}};
  add_ramp(hinges, normal, extent(coordinates, rest, normal).highest,
           extent(coordinates, points.rows_of(label), normal).lowest, coordinates.denominator());
  return Network{{hinges, {2, {dense_unit({1, -1})}, Activation::linear}}};
}

Indicator polytope(const Points& points, std::uint32_t label, const Budget& budget) {
  const Points two = against_the_rest(points, label);
  const RepeatedPoints repeats(two);
  if (const std::optional<Overlap> shared = shared_point(two, repeats)) return *shared;
  const auto around = decomposition_around(two, repeats, 0, 1, budget);
  if (const auto* overlap = std::get_if<Overlap>(&around)) return *overlap;
  // Theorem 2's units are all 0 on class 0, and one of them is at least 1 at any other point.
  const Layer faces = one_layer_cascade(std::get<Decomposition>(around)).layers.front();
  return Network{{faces,
                  {faces.outputs(), {one_less_the_sum(0, faces.outputs())}},
                  {1, {dense_unit({1})}, Activation::linear}}};
}

Indicator memoriser(const Points& points, std::uint32_t label, const Budget& budget) {
  const Points two = against_the_rest(points, label);
  const RepeatedPoints repeats(two);
  if (const std::optional<Overlap> shared = shared_point(two, repeats)) return *shared;
  const std::vector<Part> distinct = repeats.distinct_classes();
  const std::size_t n = points.dimensions();
  require_affordable(points.size(), 2 * n * distinct[0].rows.size(), 1, "the memoriser");

  const Coordinates& coordinates = points.coordinates();
  std::vector<IntegerVector> others;
  for (const std::uint32_t row : distinct[1].rows) others.push_back(coordinates.numerators(row));
  Layer faces{n, {}};
  std::vector<Unit> cubes;
  for (const std::uint32_t row : distinct[0].rows) {
    budget.poll();
    cubes.push_back(one_less_the_sum(faces.units.size(), 2 * n));
    const Integer room = room_around(coordinates.numerators(row), others);
    add_cube_faces(faces, coordinates.point(row),
                   power_of_two_within(fraction(room, 2 * coordinates.denominator())));
  }
  return Network{{faces,
                  {faces.outputs(), cubes},
                  {cubes.size(), {one_less_the_sum(0, cubes.size())}},
                  {1, {one_less_the_sum(0, 1)}, Activation::linear}}};
}

}  // namespace hullproof
