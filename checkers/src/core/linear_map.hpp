// The weights of an operand: a matrix, or a convolution that keeps its kernel.
#pragma once

#include <array>
#include <optional>

#include "object.hpp"

namespace hullproof_check {

struct Axis {
  std::int64_t input, output, kernel, stride, dilation, pad;
};

struct Convolution {
  std::size_t input_channels;
  std::size_t output_channels;
  std::size_t groups;
  bool transposed;
  std::array<Axis, 2> axes;

  std::size_t input_area() const { return axes[0].input * axes[1].input; }
  std::size_t output_area() const { return axes[0].output * axes[1].output; }
  std::size_t taps() const { return axes[0].kernel * axes[1].kernel; }
  /// The input channels that one output channel reads.
  std::size_t reads() const { return input_channels / groups; }

  /// The input that a tap of an output reads on one axis, or −1.
  std::int64_t source(const Axis& axis, std::int64_t output, std::int64_t tap) const {
    const std::int64_t shift = tap * axis.dilation - axis.pad;
    if (transposed && (output - shift) % axis.stride != 0) return -1;
    const std::int64_t input =
        transposed ? (output - shift) / axis.stride : output * axis.stride + shift;
    return 0 <= input && input < axis.input ? input : -1;
  }

  /// Calls visit(position of the input, tap) for each tap that a position of the output has there.
  template <class Visit>
  void for_taps(std::size_t position, const Visit& visit) const {
    const auto& [rows, columns] = axes;
    const std::int64_t down = position / columns.output;
    const std::int64_t across = position % columns.output;
    for (std::int64_t p = 0; p < rows.kernel; ++p) {
      const std::int64_t y = source(rows, down, p);
      for (std::int64_t q = 0; y >= 0 && q < columns.kernel; ++q) {
        const std::int64_t x = source(columns, across, q);
        if (x >= 0) visit(y * columns.input + x, p * columns.kernel + q);
      }
    }
  }
};

class LinearMap {
 public:
  explicit LinearMap(Matrix weights) : weights_(std::move(weights)) {}
  /// From the keys `weights` and `convolution`.
  LinearMap(const Object& fields, std::size_t columns);

  std::size_t rows() const { return weights_.rows() * (shape_ ? shape_->output_area() : 1); }
  std::size_t columns() const {
    return shape_ ? shape_->input_channels * shape_->input_area() : weights_.columns();
  }
  const std::optional<Convolution>& convolution() const { return shape_; }
  /// A matrix is a convolution on one position.
  Convolution as_convolution() const {
    constexpr Axis point = {1, 1, 1, 1, 1, 0};
    return shape_.value_or(Convolution{columns(), rows(), 1, false, {point, point}});
  }
  /// The matrix itself, or a dense filter for each output channel.
  const Matrix& weights() const { return weights_; }
  /// The number of weights that for_row visits, at most.
  std::size_t stored(std::size_t row) const {
    return shape_ ? weights_.columns() : weights_.stored(row);
  }
  std::size_t places() const { return weights_.stored(); }
  Integer numerator(std::size_t place) const { return weights_.cell(place); }

  /// Calls visit(column, place) for the weights of a row; `numerator` gives that of a place.
  template <class Visit>
  void for_row(std::size_t row, const Visit& visit) const {
    if (!shape_) return weights_.for_row(row, visit);
    const std::size_t channel = row / shape_->output_area();
    const std::size_t reads = shape_->reads();
    const std::size_t first = channel / (shape_->output_channels / shape_->groups) * reads;
    const std::size_t area = shape_->input_area();
    const std::size_t taps = shape_->taps();
    shape_->for_taps(row % shape_->output_area(), [&](std::size_t position, std::size_t tap) {
      for (std::size_t i = 0; i < reads; ++i)
        visit((first + i) * area + position, (channel * reads + i) * taps + tap);
    });
  }
  Entries entries(std::size_t row) const;
  /// Every entry written out, which only a small convolution has room for.
  Matrix matrix() const;
  /// The numerator of one row's product with `values`, which has an entry for each column.
  void kernel_product(Integer& result, std::size_t row, const std::vector<Integer>& values) const;
  /// Adds cᵀA to `sums`.
  void add_transposed_product(const std::vector<Rational>& c, std::vector<Rational>& sums) const;

 private:
  std::optional<Convolution> shape_;
  Matrix weights_;
};

}  // namespace hullproof_check
