#include "linear_map.hpp"

#include <algorithm>

#include "product_sum.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

Axis read_axis(const Object& shape, const char* key) {
  const Indices n = shape.list(key, max_width + 1);
  require(n.size() == 6 && *std::min_element(n.begin(), n.end() - 1) > 0, key,
          " is not five positive lengths and a pad");
  return {n[0], n[1], n[2], n[3], n[4], n[5]};
}

}  // namespace

LinearMap::LinearMap(const Object& fields, std::size_t columns) {
  if (!fields.has("convolution")) {
    weights_ = fields.rows("weights", columns);
    return;
  }
  const Object given =
      fields.object("convolution", {"channels", "groups", "direction", "vertical", "horizontal"});
  const std::string_view direction = given.text("direction");
  if (direction != "forward" && direction != "transposed") {
    reject("unknown direction ", quote(direction));
  }
  const Convolution shape = {given.count("channels", 1, max_width),
                             fields.texts("weights").size(),
                             given.count("groups", 1, max_width),
                             direction == "transposed",
                             {read_axis(given, "vertical"), read_axis(given, "horizontal")}};
  require(shape.input_channels % shape.groups == 0 && shape.output_channels % shape.groups == 0,
          "the groups do not divide the channels");
  require(std::max({shape.input_area(), shape.output_area(), shape.taps()}) <= max_width &&
              shape.reads() * shape.taps() <= max_width,
          "the convolution is too large");
  require(shape.input_channels * shape.input_area() == columns, "the convolution reads ",
          shape.input_channels * shape.input_area(), " values, not ", columns);
  shape_ = shape;
  weights_ = fields.rows("weights", shape.reads() * shape.taps());
  require_room(1.0 * weights_.rows() * weights_.columns(), weights_.bits());
  spend(32.0 * weights_.rows() * weights_.columns());
  weights_ = std::move(weights_).dense();
}

Entries LinearMap::entries(std::size_t row) const {
  if (!shape_) return weights_.entries(row);
  spend(dot_steps(64.0 * stored(row), weights_.bits(), 1));
  Entries result;
  for_row(row, [&](std::size_t column, std::size_t place) {
    if (Integer weight = numerator(place); weight != 0)
      result.emplace_back(column, std::move(weight));
  });
  std::sort(result.begin(), result.end());
  return result;
}

Matrix LinearMap::matrix() const {
  if (!shape_) return weights_;
  require_room(8.0 * rows() * stored(0), weights_.bits());
  std::vector<Entries> all;
  for (std::size_t i = 0; i < rows(); ++i) all.push_back(entries(i));
  return {all, columns(), weights_.denominator()};
}

void LinearMap::kernel_product(Integer& result, std::size_t row,
                               const std::vector<Integer>& values) const {
  ProductSum sum(result);
  weights_.with_cells([&](const auto& cells) {
    for_row(row, [&](std::size_t j, std::size_t place) { sum.add(values[j], cells[place]); });
  });
  sum.finish();
}

void LinearMap::add_transposed_product(const std::vector<Rational>& c,
                                       std::vector<Rational>& sums) const {
  // Where many rows meet in a column, one denominator for all spares each term its own reduction.
  const bool share_denominator = places() > 8 * weights_.rows();
  Integer common = 1;
  for (std::size_t i = 0; share_denominator && i < c.size(); ++i) {
    if (c[i] == 0) continue;
    spend(dot_steps(8, bits_of(common), bits_of(c[i])));
    common = lcm(common, c[i].get_den());
  }
  std::vector<Integer> numerators(share_denominator ? sums.size() : 0);
  for (std::size_t i = 0; i < c.size(); ++i) {
    if (c[i] == 0) continue;
    if (!share_denominator) {
      const Rational factor = c[i] / weights_.denominator();
      for (const auto& [j, weight] : entries(i)) sums[j] += times(factor, weight);
      continue;
    }
    const Integer factor = c[i].get_num() * (common / c[i].get_den());
    spend(dot_steps(stored(i), bits_of(factor), weights_.bits()));
    for_row(i, [&](std::size_t j, std::size_t place) {
      weights_.add_multiple(numerators[j], place, factor);
    });
  }
  const Rational unit = fraction(1, common * weights_.denominator());
  for (std::size_t j = 0; j < numerators.size(); ++j) {
    if (numerators[j] != 0) sums[j] += times(unit, numerators[j]);
  }
}

}  // namespace hullproof_check
