#include "hullproof/report/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>

#include "hullproof/io/text.hpp"
#include "hullproof/report/lettering.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

constexpr int panel_side = 124;
constexpr int panel_gap = 8;

Rational roughness(const ImageShape& shape, const Vector& values) {
  Rational sum = 0;
  for (std::size_t c = 0; c < shape.channels; ++c) {
    for (std::size_t y = 1; y < shape.height; ++y) {
      for (std::size_t x = 1; x < shape.width; ++x) {
        const Rational& own = values[shape.index(c, y, x)];
        sum += abs(own - values[shape.index(c, y - 1, x)]) +
               abs(own - values[shape.index(c, y, x - 1)]);
      }
    }
  }
  return sum;
}

std::optional<ImageShape> planar_shape(const Graph* graph, std::size_t inputs) {
  for (std::size_t v = 1; graph != nullptr && v < graph->size(); ++v) {
    for (const Operand& operand : (*graph)[v].operands()) {
      const auto& kernel = operand.map.convolution();
      if (!kernel || kernel->input_channels * kernel->input_area() != inputs) continue;
      const bool is_picture = (kernel->input_channels == 1 || kernel->input_channels == 3) &&
                              kernel->axes[0].input > 1 && kernel->axes[1].input > 1;
      if (!is_picture) return std::nullopt;
      return ImageShape{kernel->input_channels, kernel->axes[0].input, kernel->axes[1].input};
    }
  }
  for (const std::size_t channels : {1, 3}) {
    const auto side = static_cast<std::size_t>(std::lround(std::sqrt(inputs / channels)));
    if (side >= 8 && channels * side * side == inputs) return ImageShape{channels, side, side};
  }
  return std::nullopt;
}

/// One path for each colour. A picture with more pixels than the panel skips some.
std::string panel(const ImageShape& shape, const Vector& values, const ValueRange& range) {
  const std::size_t longer = std::max(shape.height, shape.width);
  const std::size_t stride = (longer + panel_side - 1) / panel_side;
  std::map<std::string, std::string> paths;
  for (std::size_t y = 0; y < shape.height; y += stride) {
    for (std::size_t x = 0; x < shape.width; x += stride) {
      std::string colour;
      for (std::size_t c = 0; c < 3; ++c) {
        const Rational& value = values[shape.index(c % shape.channels, y, x)];
        const Rational share = range.most > range.least
                                   ? (value - range.least) / (range.most - range.least)
                                   : Rational(1, 2);
        colour += fmt::format("{:02x}", std::lround(255 * share.get_d()));
      }
      paths[colour] += fmt::format("M{} {}h1v1h-1z", x / stride, y / stride);
    }
  }
  std::string svg = fmt::format(
      R"(<svg class="image" width="{0}" height="{0}" viewBox="0 0 {1} {2}" shape-rendering="crispEdges">)",
      panel_side, (shape.width + stride - 1) / stride, (shape.height + stride - 1) / stride);
  for (const auto& [colour, data] : paths)
    svg += fmt::format(R"(<path fill="#{}" d="{}"/>)", colour, data);
  return svg + "</svg>";
}

}  // namespace

ImageShape image_named(const std::string& text, std::size_t inputs) {
  std::vector<std::size_t> lengths;
  std::istringstream parts(lower_case(text));
  for (std::string part; std::getline(parts, part, 'x');) {
    const std::string_view digits = trimmed(part);
    std::size_t& length = lengths.emplace_back();
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), length);
    if (error != std::errc() || end != digits.end() || length > inputs) length = 0;
  }
  if (lengths.size() == 2) lengths.insert(lengths.begin(), 1);
  const auto is_channels = [](std::size_t length) { return length == 1 || length == 3; };
  if (lengths.size() != 3 || !(is_channels(lengths[0]) || is_channels(lengths[2])) ||
      lengths[0] * lengths[1] * lengths[2] != inputs) {
    throw InputError(
        fmt::format("{}: {} is no shape for {} inputs; give one such as 28x28, 3x32x32 or "
                    "32x32x3, or none",
                    option("image"), shown(text), inputs));
  }
  if (is_channels(lengths[0])) return {lengths[0], lengths[1], lengths[2]};
  return {lengths[2], lengths[0], lengths[1], true};
}

std::optional<ImageShape> likely_image(const Graph* graph, const Vector& sample) {
  const std::optional<ImageShape> planar = planar_shape(graph, sample.size());
  if (!planar || planar->channels == 1) return planar;
  ImageShape mixed = *planar;
  mixed.channels_last = true;
  return roughness(mixed, sample) < roughness(*planar, sample) ? mixed : *planar;
}

std::string image_pair_svg(const ImageShape& shape, const std::array<Vector, 2>& inputs,
                           const std::array<std::string, 2>& names, const ValueRange& range,
                           const std::string& title) {
  Vector difference = inputs[1];
  Rational largest = 0;
  for (std::size_t j = 0; j < difference.size(); ++j)
    largest = std::max<Rational>(largest, abs(difference[j] -= inputs[0][j]));
  const bool has_moved = largest > 0;
  std::string body;
  std::size_t most_lines = 0;
  const auto add = [&](int place, const std::string& picture, const std::string& name) {
    const std::vector<std::string> lines = wrapped(name, has_moved ? panel_side : 3 * panel_side);
    most_lines = std::max(most_lines, lines.size());
    body += fmt::format(
        "<g transform=\"translate({} {})\">{}{}</g>\n",
        panel_gap + place * (panel_side + panel_gap), panel_gap, picture,
        svg_text(lines, panel_side / 2.0, panel_side + figure_line, R"(text-anchor="middle")"));
  };
  if (has_moved) {
    for (int k = 0; k < 2; ++k) add(k, panel(shape, inputs.at(k), range), names.at(k));
    add(2, panel(shape, difference, {-largest, largest}), "difference, magnified");
  } else {
    add(1, panel(shape, inputs[0], range), names[0] + "; " + names[1]);
  }
  return svg_document(3 * panel_side + 4 * panel_gap,
                      panel_side + 2 * panel_gap + figure_line * most_lines, 1.25, title, body);
}

}  // namespace hullproof
