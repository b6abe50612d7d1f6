// Inputs as pictures.
#pragma once

#include <optional>
#include <string>

#include "hullproof/model/graph.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

struct ImageShape {
  /// 1 for grey, or 3 for red, green and blue.
  std::size_t channels;
  std::size_t height;
  std::size_t width;
  /// Whether a pixel's channels stand together, and not in planes.
  bool channels_last = false;

  std::size_t index(std::size_t channel, std::size_t y, std::size_t x) const {
    return channels_last ? (y * width + x) * channels + channel
                         : (channel * height + y) * width + x;
  }
};

/// "28x28", "3x32x32" or "32x32x3". Throws InputError unless it has that many inputs.
ImageShape image_named(const std::string& text, std::size_t inputs);
/// That of the graph's first convolution, or else a square of at least 8 by 8. `graph` may be null.
/// The channels are taken in the order that makes the sample smoother.
std::optional<ImageShape> likely_image(const Graph* graph, const Vector& sample);

/// A document in SVG: the two inputs in shades from one end of the range to the other, and their
/// difference; or one picture, if they are equal. Names are plain text.
std::string image_pair_svg(const ImageShape& shape, const std::array<Vector, 2>& inputs,
                           const std::array<std::string, 2>& names, const ValueRange& range,
                           const std::string& title);

}  // namespace hullproof
