#include "hullproof/model/map_algebra.hpp"

#include <algorithm>
#include <utility>

namespace hullproof {
namespace {

/// A few seconds of multiplying, and weights that a chain of such products cannot let explode.
constexpr std::size_t max_product_work = 200'000'000;
constexpr std::size_t max_product_bits = 65'536;

/// Sums one row at a time.
class RowSums {
 public:
  explicit RowSums(std::size_t columns) : sums_(columns), used_(columns) {}

  void add(const LinearMap& map, std::size_t row, const Integer& factor) {
    if (factor == 0) return;
    map.for_row(row, [&](std::size_t j, std::size_t k) {
      map.weights().add_multiple(sums_[j], k, factor);
      if (std::exchange(used_[j], 1) == 0) columns_.push_back(j);
    });
  }

  void end_row() {
    std::ranges::sort(columns_);
    for (const std::size_t j : columns_) {
      rows_.add(j, std::exchange(sums_[j], Integer()));
      used_[j] = 0;
    }
    columns_.clear();
    rows_.end_row();
  }

  LinearMap over(Integer denominator) {
    return {std::move(rows_), sums_.size(), std::move(denominator)};
  }

 private:
  IntegerVector sums_;
  std::vector<char> used_;
  std::vector<std::size_t> columns_;
  SparseRows rows_;
};

/// The numerators of a diagonal map that is constant on each run of `area` values.
std::optional<IntegerVector> channel_factors(const LinearMap& map, std::size_t area) {
  if (map.convolution() || map.rows() != map.columns() || map.longest_row() > 1)
    return std::nullopt;
  IntegerVector factors(map.rows() / area);
  for (std::size_t i = 0; i < map.rows(); ++i) {
    std::optional<Integer> entry = 0;
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      entry = j == i ? std::optional(map.weights().numerator(k)) : std::nullopt;
    });
    if (!entry || (i % area > 0 && *entry != factors[i / area])) return std::nullopt;
    factors[i / area] = *entry;
  }
  return factors;
}

std::optional<LinearMap> with_scaled_channels(const LinearMap& map, const LinearMap& scaling,
                                              bool of_outputs) {
  const Convolution shape = map.convolution().value_or(Convolution{});
  const auto factors =
      channel_factors(scaling, of_outputs ? shape.output_area() : shape.input_area());
  if (!factors) return std::nullopt;
  const Weights& before = map.weights();
  ScaledVector kernel{IntegerVector(before.size()),
                      before.denominator() * scaling.weights().denominator()};
  const std::size_t reads = shape.input_channels / shape.groups;
  for (std::size_t k = 0; k < before.size(); ++k) {
    const std::size_t output = k / shape.filter_size();
    const std::size_t group = output / (shape.output_channels / shape.groups);
    before.add_multiple(kernel.numerators[k], k,
                        (*factors)[of_outputs ? output : group * reads + k / shape.taps() % reads]);
  }
  return LinearMap::of_kernel(shape, Weights(std::move(kernel)));
}

std::size_t longest_number(const LinearMap& map) {
  const std::size_t bits = std::max(map.weights().bits(), bit_length(map.weights().denominator()));
  return (bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS;
}

}  // namespace

LinearMap taking(const std::vector<std::size_t>& sources, std::size_t width, int factor) {
  SparseRows rows;
  for (const std::size_t source : sources) {
    if (source < width) rows.add(source, factor);
    rows.end_row();
  }
  return {std::move(rows), width, 1};
}

LinearMap placing(std::size_t width, std::size_t rows, std::size_t first, int factor,
                  std::size_t stride) {
  std::vector<std::size_t> sources(rows, width);
  for (std::size_t j = 0; j < width; ++j) sources[first + stride * j] = j;
  return taking(sources, width, factor);
}

bool is_identity(const LinearMap& map) {
  const auto factors = channel_factors(map, map.rows());
  return factors && factors->front() == map.weights().denominator();
}

LinearMap as_matrix_if_small(const LinearMap& map) {
  if (!map.convolution() || map.convolution()->output_area() > 1) return map;
  RowSums sums(map.columns());
  for (std::size_t i = 0; i < map.rows(); ++i) {
    sums.add(map, i, 1);
    sums.end_row();
  }
  return sums.over(map.weights().denominator());
}

LinearMap sum_of(const LinearMap& left, const LinearMap& right) {
  const Integer denominator = lcm(left.weights().denominator(), right.weights().denominator());
  RowSums sums(left.columns());
  for (std::size_t i = 0; i < left.rows(); ++i) {
    for (const LinearMap* map : {&left, &right}) {
      sums.add(*map, i, denominator / map->weights().denominator());
    }
    sums.end_row();
  }
  return sums.over(denominator);
}

std::optional<LinearMap> product_of(const LinearMap& outer, const LinearMap& inner,
                                    std::size_t most_products) {
  if (is_identity(outer))
    return inner.products() <= most_products ? std::optional(inner) : std::nullopt;
  if (is_identity(inner)) return outer;
  const std::size_t limbs = longest_number(outer) + longest_number(inner);
  if (limbs * GMP_NUMB_BITS > max_product_bits) return std::nullopt;
  if (outer.convolution()) return with_scaled_channels(outer, inner, false);
  if (inner.convolution()) {
    return inner.products() <= most_products ? with_scaled_channels(inner, outer, true)
                                             : std::nullopt;
  }
  std::vector<std::size_t> lengths(inner.rows());
  for (std::size_t j = 0; j < inner.rows(); ++j) {
    inner.for_row(j, [&](std::size_t, std::size_t) { ++lengths[j]; });
  }
  std::size_t work = 0;
  std::size_t products = 0;
  for (std::size_t i = 0; i < outer.rows(); ++i) {
    std::size_t row = 0;
    outer.for_row(i, [&](std::size_t j, std::size_t) { row += lengths[j]; });
    work += row;
    products += std::min(row, inner.columns());
  }
  if (products > most_products || work > 2 * max_product_work / limbs) return std::nullopt;
  RowSums sums(inner.columns());
  for (std::size_t i = 0; i < outer.rows(); ++i) {
    outer.for_row(
        i, [&](std::size_t j, std::size_t k) { sums.add(inner, j, outer.weights().numerator(k)); });
    sums.end_row();
  }
  return sums.over(outer.weights().denominator() * inner.weights().denominator());
}

void add_image(const LinearMap& map, const Vector& values, Vector& sums) {
  if (std::ranges::all_of(values, [](const Rational& value) { return value == 0; })) return;
  const Coordinates point(std::vector<Vector>{values});
  IntegerVector image(sums.size());
  map.add_product(point, 0, image);
  const Integer denominator = point.denominator() * map.weights().denominator();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (image[i] != 0) sums[i] += fraction(image[i], denominator);
  }
}

}  // namespace hullproof
