#include "region.hpp"

#include <span>

#include "ranges.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

std::string name_interval(const Interval& ends, bool inwards, const std::string& between) {
  return show(ends.lower, inwards ? Round::up : Round::down) + between +
         show(ends.upper, inwards ? Round::down : Round::up);
}

}  // namespace

Neighbourhoods::Neighbourhoods(const Object& claim, const Points& points,
                               std::size_t network_outputs)
    : euclidean(claim.text("norm") == "2"), outputs(claim.list("outputs", network_outputs)) {
  if (!euclidean && claim.text("norm") != "inf") reject("unknown norm ", quote(claim.text("norm")));
  require(network_outputs >= 2, "the network has one output only");
  require(claim.distinct_list("outputs", network_outputs).size() == points.names.size(),
          "outputs does not name one output a class");
  if (!claim.has("range")) return;
  const Matrix ends = claim.row("range", 2);
  range = {ends.at(0, 0), ends.at(0, 1)};
}

std::string Neighbourhoods::name(bool inwards) const {
  return words(euclidean ? "in the Euclidean norm" : "in the max norm",
               range ? ", with coordinates from " + name_interval(*range, inwards, " to ") : "");
}

std::string Neighbourhoods::name_outputs(const Points& points) const {
  return " The outputs of the classes are " +
         listed(outputs.size(), 12,
                [&](std::size_t k) { return words(outputs[k], " for ", points.names[k]); }) +
         ".";
}

Rational Region::least_on_shape(const Matrix& weights) const {
  if (!shape) reject("the region is a box");
  Rational on_hull = range_on(*shape->points, shape->rows, weights).least.value;
  if (shape->radius == 0) return on_hull;
  Integer length = 0;
  if (!shape->euclidean) {
    for (const auto& entry : weights.entries(0)) length += abs(entry.second);
    return on_hull - times(shape->radius, fraction(length, weights.denominator()));
  }
  spend(dot_steps(weights.stored(), weights.bits(), weights.bits()));
  dot(length, weights, 0, weights, 0);
  if (length == 0) return on_hull;
  length = sqrt((length << 128) - 1) + 1;
  return on_hull - times(shape->radius, fraction(length, weights.denominator() << 64));
}

Region read_box(const Object& claim, std::size_t inputs) {
  const Matrix corners = claim.rows("box", inputs, 2);
  require_room(2.0 * inputs, corners.bits() + bits_of(corners.denominator()));
  Region region;
  for (std::size_t j = 0; j < inputs; ++j) {
    region.box.push_back({corners.at(0, j), corners.at(1, j)});
    require_that(region.box[j].lower, Is::at_most, region.box[j].upper,
                 "the region is empty; the bounds of input ", j);
  }
  return region;
}

Region region_around(const Points& points, const Indices& rows, const Rational& radius,
                     const Neighbourhoods& how) {
  require_that(radius, Is::at_least, 0, "radius");
  const Matrix& x = points.coordinates;
  spend(dot_steps(16.0 * x.columns() * (rows.size() + 16), x.bits(),
                  bits_of(radius) + bits_of(x.denominator())));
  Region region;
  for (std::size_t j = 0; j < x.columns(); ++j) {
    Integer least = x.numerator(rows[0], j);
    Integer greatest = least;
    for (const std::uint32_t row : std::span(rows).subspan(1)) {
      const Integer value = x.numerator(row, j);
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    Interval side = {fraction(least, x.denominator()), fraction(greatest, x.denominator())};
    require(!how.range || (how.range->lower <= side.lower && side.upper <= how.range->upper),
            "a point lies outside the range in coordinate ", j);
    side = {side.lower - radius, side.upper + radius};
    if (how.range && side.lower < how.range->lower) side.lower = how.range->lower;
    if (how.range && side.upper > how.range->upper) side.upper = how.range->upper;
    region.box.push_back(std::move(side));
  }
  if (rows.size() > 1 || how.euclidean) region.shape = {&x, rows, radius, how.euclidean};
  return region;
}

std::string name_box(const Region& region, bool inwards) {
  return listed(region.box.size(), 6, [&](std::size_t j) {
    const auto& [lower, upper] = region.box[j];
    if (lower == upper) return words("x", j, " = ", show_exactly(lower));
    return name_interval(region.box[j], inwards, words(" <= x", j, " <= "));
  });
}

}  // namespace hullproof_check
