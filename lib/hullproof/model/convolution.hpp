// Where a convolution's kernel meets its input. Values are ordered by channel, then row, then
// column; a convolution in one dimension has a first axis of length 1.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hullproof {

struct ConvolutionAxis {
  std::size_t input = 1;
  std::size_t output = 1;
  std::size_t kernel = 1;
  std::size_t stride = 1;
  std::size_t dilation = 1;
  /// The zeros before the input, or in a transposed convolution the outputs that are cut off there.
  /// The other end follows from `output`.
  std::size_t pad = 0;

  bool operator==(const ConvolutionAxis&) const = default;
};

/// On each axis, tap p joins output y to input y · stride + p · dilation − pad. If `transposed`, it
/// joins input x to output x · stride + p · dilation − pad.
struct Convolution {
  std::size_t input_channels = 1;
  std::size_t output_channels = 1;
  std::size_t groups = 1;
  std::array<ConvolutionAxis, 2> axes = {};
  bool transposed = false;

  std::size_t input_area() const { return axes[0].input * axes[1].input; }
  std::size_t output_area() const { return axes[0].output * axes[1].output; }
  std::size_t taps() const { return axes[0].kernel * axes[1].kernel; }
  /// The weights of one output channel: by input channel of its group, then by tap.
  std::size_t filter_size() const { return input_channels / groups * taps(); }

  /// The input that a tap of an output reads on one axis, or −1.
  std::int64_t source(const ConvolutionAxis& axis, std::size_t output, std::size_t tap) const {
    const std::int64_t shift = static_cast<std::int64_t>(tap * axis.dilation - axis.pad);
    const std::int64_t stride = axis.stride;
    std::int64_t place = output;
    if (transposed && (place - shift) % stride != 0) return -1;
    place = transposed ? (place - shift) / stride : place * stride + shift;
    return place >= 0 && place < static_cast<std::int64_t>(axis.input) ? place : -1;
  }

  /// Calls visit(input position, tap) for each tap that an output position reads.
  template <class Visit>
  void for_taps(std::size_t position, const Visit& visit) const {
    for (std::size_t p = 0; p < axes[0].kernel; ++p) {
      const std::int64_t y = source(axes[0], position / axes[1].output, p);
      for (std::size_t q = 0; y >= 0 && q < axes[1].kernel; ++q) {
        const std::int64_t x = source(axes[1], position % axes[1].output, q);
        if (x >= 0) visit(y * axes[1].input + x, p * axes[1].kernel + q);
      }
    }
  }

  bool operator==(const Convolution&) const = default;
};

}  // namespace hullproof
