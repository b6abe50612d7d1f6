#include "hullproof/distances/points/float_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Row 0, then those from `begin` to `end`.
Rows origin_and_rows(std::size_t begin, std::size_t end) {
  Rows rows(1 + end - begin);
  std::iota(rows.begin() + 1, rows.end(), begin);
  return rows;
}

}  // namespace

FloatRows::FloatRows(const Coordinates& points) : doubles_(points.dimensions(), points.size()) {
  const Coordinates block = points.select(origin_and_rows(0, points.size()));
  choose_unit(block);
  store(block, 0);
  longest_ = doubles_.colwise().norm().maxCoeff();
}

FloatRows::FloatRows(const Graph& graph, std::size_t node, const Coordinates& inputs,
                     const Budget& budget) {
  const auto width = static_cast<Eigen::Index>(graph[node].width);
  const auto count = static_cast<Eigen::Index>(inputs.size());
  // Half a gigabyte of doubles.
  if (width * count <= 1 << 26) {
    doubles_.resize(width, count);
  } else {
    singles_.resize(width, count);
  }
  const auto images = [&](std::size_t begin, std::size_t end) {
    return evaluate(graph, inputs.select(origin_and_rows(begin, end)), node, budget);
  };
  // A block's exact images take some 50 MB.
  const std::size_t block = 16 + (1 << 20) / width;
  choose_unit(images(inputs.size() - std::min<std::size_t>(inputs.size(), 16), inputs.size()));
  parallel_blocks(inputs.size(), block,
                  [&](std::size_t begin, std::size_t end) { store(images(begin, end), begin); });
  for (std::uint32_t row = 0; row < count; ++row) longest_ = std::max(longest_, column(row).norm());
}

void FloatRows::choose_unit(const Coordinates& block) {
  origin_ = block.point(0);
  const IntegerVector origin = block.numerators(0);
  for (std::size_t row = 1; row < block.size(); ++row) {
    const IntegerVector point = block.numerators(row);
    for (std::size_t j = 0; j < point.size(); ++j)
      shift_ = std::max(shift_, static_cast<long>(bit_length(point[j] - origin[j])));
  }
  unit_ = power_of_two(shift_) / block.denominator();
}

void FloatRows::store(const Coordinates& block, std::size_t begin) {
  const IntegerVector origin = block.numerators(0);
  Eigen::VectorXd values(dimensions());
  for (std::size_t row = 1; row < block.size(); ++row) {
    IntegerVector point = block.numerators(row);
    for (Eigen::Index j = 0; j < values.size(); ++j) {
      point[j] -= origin[j];
      values[j] = scaled_double(point[j], shift_);
    }
    const auto place = static_cast<Eigen::Index>(begin + row - 1);
    if (doubles_.size() > 0) {
      doubles_.col(place) = values;
    } else {
      singles_.col(place) = values.cast<float>();
    }
  }
}

Eigen::VectorXd FloatRows::column(std::uint32_t row) const {
  if (doubles_.size() > 0) return doubles_.col(row);
  return singles_.col(row).cast<double>();
}

double FloatRows::along(const Eigen::VectorXd& normal, std::uint32_t row) const {
  if (doubles_.size() > 0) return doubles_.col(row).dot(normal);
  const float* point = &singles_(0, row);
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
  for (Eigen::Index j = 0; j < normal.size(); ++j) sum += point[j] * normal.data()[j];
  return sum;
}

double FloatRows::error() const {
  // One rounding of each coordinate, and one for each term of a sum, of which a mean of nearest
  // points has at most dimensions + 2. The last term stands for underflow.
  const double relative = (doubles_.size() > 0 ? 0 : 0x1p-23) + (dimensions() + 8.0) * 0x1p-51;
  return relative * longest_ + 0x1p-100;
}

IntegerVector rounded_direction(const Eigen::VectorXd& values, int bits) {
  const int shift = bits - 1 - std::ilogb(values.cwiseAbs().maxCoeff());
  IntegerVector direction;
  for (const double value : values) direction.emplace_back(std::round(std::ldexp(value, shift)));
  return direction;
}

}  // namespace hullproof
