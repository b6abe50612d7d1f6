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

/// Of one row: the sum of its magnitudes, or at least its Euclidean length.
Rational length_of(const Matrix& row, bool euclidean) {
  Integer length = 0;
  if (!euclidean) {
    for (const auto& entry : row.entries(0)) length += abs(entry.second);
    return fraction(length, row.denominator());
  }
  spend(dot_steps(row.stored(), row.bits(), row.bits()));
  dot(length, row, 0, row, 0);
  return length == 0 ? 0 : fraction(sqrt((length << 128) - 1) + 1, row.denominator() << 64);
}

}  // namespace

Surroundings::Surroundings(const Object& fields, const Points& points, std::size_t version)
    : euclidean(fields.text("norm") == "2") {
  if (!euclidean && fields.text("norm") != "inf")
    reject("unknown norm ", quote(fields.text("norm")));
  require(version >= 3 || !(fields.has("ranges") || fields.has("scales")),
          "ranges and scales are of a later version");
  require(!fields.has("range") || !fields.has("ranges"), "there is both range and ranges");
  const std::size_t n = points.coordinates.columns();
  if (fields.has("range")) {
    const Matrix ends = fields.row("range", 2);
    ranges.push_back({ends.at(0, 0), ends.at(0, 1)});
  } else if (fields.has("ranges")) {
    const Matrix ends = fields.rows("ranges", n, 2);
    require_room(2.0 * n, ends.bits() + bits_of(ends.denominator()));
    for (std::size_t j = 0; j < n; ++j) ranges.push_back({ends.at(0, j), ends.at(1, j)});
  }
  if (fields.has("scales")) scales = values_of(fields.row("scales", n), 0);
  for (std::size_t j = 0; j < scales.size(); ++j)
    require_that(scales[j], Is::at_least, 0, "scale ", j);
}

void Surroundings::require_near(const Matrix& x, const Matrix& centre,
                                const Rational& radius) const {
  require_that(radius, Is::at_least, 0, "radius");
  if (euclidean && scales.empty()) {
    require_that(squared_distance(x, 0, centre, 0), Is::at_most, radius * radius,
                 "the squared distance");
  }
  Rational squares = 0;
  for (std::size_t j = 0; j < x.columns(); ++j) {
    const Rational own = x.at(0, j);
    const Rational apart = abs(own - centre.at(0, j));
    require_that(apart, Is::at_most, scaled(radius, j), "the distance in coordinate ", j);
    if (euclidean && !scales.empty() && apart != 0) {
      spend(dot_steps(16, bits_of(squares), bits_of(squares)));
      squares += times(apart / scales[j], apart / scales[j]);
    }
    if (const Interval* range = range_of(j)) {
      require_that(own, Is::at_least, range->lower, "coordinate ", j);
      require_that(own, Is::at_most, range->upper, "coordinate ", j);
    }
  }
  require_that(squares, Is::at_most, radius * radius, "the squared distance");
}

std::string Surroundings::name(bool inwards) const {
  std::string text = euclidean ? "in the Euclidean norm" : "in the max norm";
  const auto scale = [&](std::size_t j) {
    return show(scales[j], inwards ? Round::down : Round::up);
  };
  if (!scales.empty())
    text += ", in units of " + listed(scales.size(), 6, scale) + " by coordinate";
  const auto range = [&](std::size_t j) {
    return "from " + name_interval(ranges[j], inwards, " to ");
  };
  return ranges.empty() ? text : text + ", with coordinates " + listed(ranges.size(), 6, range);
}

Neighbourhoods::Neighbourhoods(const Object& claim, const Points& points,
                               std::size_t network_outputs, std::size_t version)
    : Surroundings(claim, points, version), outputs(claim.list("outputs", network_outputs)) {
  require(network_outputs >= 2, "the network has one output only");
  require(claim.distinct_list("outputs", network_outputs).size() == points.names.size(),
          "outputs does not name one output a class");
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
  if (shape->scales.empty())
    return on_hull - times(shape->radius, length_of(weights, shape->euclidean));
  std::vector<Rational> scaled = values_of(weights, 0);
  for (std::size_t j = 0; j < scaled.size(); ++j) scaled[j] = times(scaled[j], shape->scales[j]);
  return on_hull - times(shape->radius, length_of(row_of(scaled), shape->euclidean));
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
                     const Surroundings& how) {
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
    const Interval* range = how.range_of(j);
    require(range == nullptr || (range->lower <= side.lower && side.upper <= range->upper),
            "a point lies outside the range in coordinate ", j);
    const Rational reach = how.scaled(radius, j);
    side = {side.lower - reach, side.upper + reach};
    if (range != nullptr && side.lower < range->lower) side.lower = range->lower;
    if (range != nullptr && side.upper > range->upper) side.upper = range->upper;
    region.box.push_back(std::move(side));
  }
  if (rows.size() > 1 || how.euclidean)
    region.shape = {&x, rows, radius, how.euclidean, how.scales};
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
