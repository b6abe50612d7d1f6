// Resize and its forerunner Upsample, one axis after another.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <cmath>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

struct ResizedAxis {
  std::size_t axis;
  long input;
  long output;
  Rational scale;
  /// As a runtime has it.
  float rounded_scale;
};

bool is_early(const Operation& op) {
  return op.context.opset < 11 || op.node.op_type() == "Upsample";
}

std::vector<ResizedAxis> resized_axes(const Operation& op) {
  const Shape& shape = op.input(0).shape;
  const bool has_sizes = op.has_input(3) && op.input(3).size() > 0;
  const Tensor given = op.has("scales") ? op.reals("scales")
                                        : op.constant(has_sizes      ? 3
                                                      : is_early(op) ? 1
                                                                     : 2);
  const std::optional<Integers> named = op.list("axes");
  if (given.size() != (named ? axis_set(*named, shape.size()).size() : shape.size()))
    throw InputError("it needs one scale or size an axis");
  std::vector<ResizedAxis> axes;
  for (std::size_t k = 0; k < given.size(); ++k) {
    const std::size_t axis = named ? axis_index((*named)[k], shape.size()) : k;
    const auto input = static_cast<long>(shape[axis]);
    const Rational value = given.settled(k, Jumps::anywhere);
    const Integer output = floor_of(has_sizes ? value : value * input);
    if (input == 0 || output < 1 || output > max_weights)
      throw InputError("an axis gets no length that can be read");
    const auto near = static_cast<float>(value.get_d());
    const auto length = static_cast<float>(input);
    if ((!has_sizes && std::floor(near * length) != output.get_d()) ||
        (output == input && !has_sizes && value != 1))
      throw InputError("runtimes differ on the result for this scale; give the sizes");
    if (output != input)
      axes.push_back({axis, input, output.get_si(), has_sizes ? value / input : value,
                      has_sizes ? near / length : near});
  }
  return axes;
}

/// Where output k lies among the inputs.
template <class Real>
Real coordinate(const Operation& op, const ResizedAxis& axis, const Real& scale, long k) {
  const std::string mode =
      is_early(op) ? "asymmetric" : op.text("coordinate_transformation_mode", "half_pixel");
  const Real half = Real(1) / 2;
  const auto place = static_cast<Real>(k);
  if (mode == "asymmetric") return place / scale;
  if (mode == "tf_half_pixel_for_nn") return (place + half) / scale;
  if (mode != "half_pixel" && mode != "pytorch_half_pixel" && mode != "half_pixel_symmetric" &&
      mode != "align_corners")
    throw InputError(fmt::format("the coordinate_transformation_mode {} is not read", shown(mode)));
  const bool is_single = axis.output == 1 && !mode.starts_with("half_pixel");
  if ((is_single || mode == "align_corners" || mode == "half_pixel_symmetric") &&
      axis.scale * axis.input != axis.output)
    throw InputError("runtimes differ on a scale that gives no whole length; give the sizes");
  if (is_single) return 0;
  if (mode == "align_corners")
    return place * static_cast<Real>(axis.input - 1) / static_cast<Real>(axis.output - 1);
  return (place + half) / scale - half;
}

long nearest_input(const Operation& op, const ResizedAxis& axis, const Rational& place) {
  const std::string mode = is_early(op) ? "floor" : op.text("nearest_mode", "round_prefer_floor");
  if (is_early(op) && axis.scale < 1)
    throw InputError("before opset 11, runtimes differ on the nearest value of a smaller image");
  if (mode != "floor" && mode != "ceil" && mode != "round_prefer_floor" &&
      mode != "round_prefer_ceil")
    throw InputError(fmt::format("the nearest_mode {} is not read", shown(mode)));
  const Rational reach = mode.starts_with("round") ? fraction(1, 2) : Rational(0);
  const Integer index = mode == "floor" || mode == "round_prefer_ceil" ? floor_of(place + reach)
                                                                       : ceiling_of(place - reach);
  return std::clamp(index.get_si(), 0L, axis.input - 1);
}

Tensor nearest_values(Operation& op, const Tensor& tensor, const ResizedAxis& axis) {
  Integers indices;
  for (long k = 0; k < axis.output; ++k) {
    indices.push_back(nearest_input(op, axis, coordinate(op, axis, axis.scale, k)));
    if (indices.back() != nearest_input(op, axis, coordinate(op, axis, axis.rounded_scale, k)))
      throw InputError("which value is the nearest depends on how a runtime rounds the scale");
  }
  return op.tracer.select({&tensor}, along_axis(tensor.shape, axis.axis, indices));
}

/// Keys's cubic kernel, at a distance of at most 2.
Rational cubic_weight(const Rational& a, const Rational& d) {
  if (d <= 1) return ((a + 2) * d - (a + 3)) * d * d + 1;
  return a * (((d - 5) * d + 8) * d - 4);
}

/// Each output reads the `reach` inputs on either side of it: 1 if linear, and 2 if cubic.
Tensor interpolated(Operation& op, const Tensor& tensor, const ResizedAxis& axis, long reach) {
  const Rational a = op.real("cubic_coeff_a", -0.75F).at(0).value;
  const bool excludes = op.integer("exclude_outside", 0) != 0;
  Integers indices;
  std::vector<Number> weights;
  for (long k = 0; k < axis.output; ++k) {
    const Rational place = coordinate(op, axis, axis.scale, k);
    const long below = floor_of(place).get_si();
    Rational sum = 0;
    for (long j = below - reach + 1; j <= below + reach; ++j) {
      const Rational distance = abs(place - j);
      indices.push_back(std::clamp(j, 0L, axis.input - 1));
      const Rational weight = reach == 1 ? Rational(1 - distance) : cubic_weight(a, distance);
      sum += weights.emplace_back(Number{excludes && indices.back() != j ? Rational(0) : weight})
                 .value;
    }
    for (Number& weight : std::span(weights).last(2 * reach))
      weight = {(weight / Number{sum}).value};
  }
  Shape shape = tensor.shape;
  shape[axis.axis] = axis.output;
  const std::size_t taps = 2 * reach;
  const std::size_t inner = strides_of(shape)[axis.axis];
  Groups pairs(element_count({element_count(shape), taps}) / taps);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const std::size_t outer = k / inner / axis.output * axis.input;
    const std::size_t first = k / inner % axis.output * taps;
    for (std::size_t tap = first; tap < first + taps; ++tap)
      pairs[k].insert(pairs[k].end(), {(outer + indices[tap]) * inner + k % inner, tap});
  }
  return op.tracer.contract(tensor, constant_tensor({weights.size()}, float_type, weights), pairs,
                            shape);
}

Tensor resize(Operation& op) {
  const std::string mode = op.text("mode", "nearest");
  if (mode != "nearest" && mode != "linear" && mode != "cubic")
    throw InputError(fmt::format("the mode {} is not read", shown(mode)));
  if (op.integer("antialias", 0) != 0) throw InputError("its antialias is not read");
  if (op.text("keep_aspect_ratio_policy", "stretch") != "stretch")
    throw InputError("its keep_aspect_ratio_policy is not read");
  if (op.text("coordinate_transformation_mode", "") == "tf_crop_and_resize")
    throw InputError("its crop is not read");
  Tensor tensor = op.input(0);
  if (mode != "nearest" && !tensor.is_float()) throw InputError("it interpolates integers");
  // A runtime works out the weights in floats, by formulas of its own.
  if (mode != "nearest") op.approximate();
  for (const ResizedAxis& axis : resized_axes(op)) {
    tensor = mode == "nearest" ? nearest_values(op, tensor, axis)
                               : interpolated(op, tensor, axis, mode == "linear" ? 1 : 2);
  }
  return tensor;
}

}  // namespace

Operators resize_operators() { return {{"Resize", resize}, {"Upsample", resize}}; }

}  // namespace hullproof::tracing
