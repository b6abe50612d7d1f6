// Convolutions and pools: each result reads a window of the input.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

using Axes = std::vector<ConvolutionAxis>;

/// The input positions that an output position reads, in increasing order, each with its tap.
std::vector<std::pair<std::size_t, std::size_t>> taps_at(const Convolution& kind, const Axes& axes,
                                                         std::size_t position) {
  std::vector<std::pair<std::size_t, std::size_t>> taps = {{0, 0}};
  std::size_t area = 1;
  std::size_t kernel = 1;
  for (const ConvolutionAxis& axis : std::views::reverse(axes)) {
    const auto inner = std::exchange(taps, {});
    for (std::size_t p = 0; p < axis.kernel; ++p) {
      const std::int64_t place = kind.source(axis, position % axis.output, p);
      for (std::size_t k = 0; place >= 0 && k < inner.size(); ++k)
        taps.emplace_back(place * area + inner[k].first, p * kernel + inner[k].second);
    }
    position /= axis.output;
    area *= axis.input;
    kernel *= axis.kernel;
  }
  std::ranges::sort(taps);
  return taps;
}

std::size_t volume(const Axes& axes, std::size_t ConvolutionAxis::*length) {
  Shape lengths;
  for (const ConvolutionAxis& axis : axes) lengths.push_back(axis.*length);
  return element_count(lengths);
}

/// Where a node's window goes on a tensor of batch × channels × one, two or three axes.
class Sliding {
 public:
  Sliding(const Operation& op, const Integers& kernel, bool transposed)
      : op_(op), from_(op.input(0).shape) {
    if (from_.size() < 3 || from_.size() > 5) {
      throw InputError(fmt::format("the shape {} is not batch, channels and one to three axes",
                                   shape_text(from_)));
    }
    if (element_count(from_) == 0) throw InputError("its input is empty");
    const std::size_t n = from_.size() - 2;
    const Integers kernels = numbers("kernel_shape", n, kernel, 1);
    if (!kernel.empty() && kernels != kernel)
      throw InputError("its kernel_shape is not that of its weights");
    const Integers strides = numbers("strides", n, Integers(n, 1), 1);
    const Integers dilations = numbers("dilations", n, Integers(n, 1), 1);
    const Integers pads = numbers("pads", 2 * n, Integers(2 * n), 0);
    shape = {from_[1], from_[1], from_[1], {}, transposed};
    for (std::size_t k = 0; k < n; ++k) {
      const auto size = [&](const Integers& list) { return static_cast<std::size_t>(list[k]); };
      ConvolutionAxis& axis = axes.emplace_back(ConvolutionAxis{
          from_[2 + k], 0, size(kernels), size(strides), size(dilations), size(pads)});
      std::int64_t& after = pads_after.emplace_back(pads[n + k]);
      const std::int64_t length =
          transposed ? spread_length(axis, after, k) : slid_length(axis, after);
      if (length < 1) throw InputError("its window is larger than its padded input");
      axis.output = length;
      if (n <= 2) shape.axes[2 - n + k] = axis;
    }
  }

  Shape result_shape() const {
    Shape result = {from_[0], shape.output_channels};
    for (const ConvolutionAxis& axis : axes) result.push_back(axis.output);
    element_count(result);
    return result;
  }

  std::size_t taps() const { return volume(axes, &ConvolutionAxis::kernel); }

  /// Applies the kernel to each row of the batch.
  Tensor convolve(const Tensor& tensor, const Tensor& kernel) const {
    const Shape result = result_shape();
    const Weights& weights = kernel.constant->values;
    const LinearMap map =
        axes.size() <= 2 ? LinearMap::of_kernel(shape, weights) : unrolled(weights);
    std::vector<Tensor> rows;
    for (std::int64_t row = 0; row < static_cast<std::int64_t>(from_[0]); ++row) {
      const Tensor values = op_.tracer.select({&tensor}, along_axis(from_, 0, {row}));
      rows.push_back(op_.tracer.product(map, kernel, values, {map.rows()}));
    }
    return op_.tracer.select(addresses_of(rows), broadcast_to(result, result));
  }

  /// At first each channel is a group of its own, as in a pool.
  Convolution shape;
  /// `shape` has them too, unless there are three.
  Axes axes;
  Integers pads_after;

 private:
  /// A graph's convolutions have two axes, so one of three is a sparse matrix.
  LinearMap unrolled(const Weights& kernel) const {
    const std::size_t inputs = volume(axes, &ConvolutionAxis::input);
    const std::size_t outputs = volume(axes, &ConvolutionAxis::output);
    const std::size_t reads = shape.input_channels / shape.groups;
    const std::size_t filter = taps();
    element_count({shape.output_channels, outputs, reads, filter});
    SparseRows rows;
    for (std::size_t row = 0; row < shape.output_channels * outputs; ++row) {
      const std::size_t channel = row / outputs;
      const std::size_t first = channel / (shape.output_channels / shape.groups) * reads;
      const auto window = taps_at(shape, axes, row % outputs);
      for (std::size_t i = 0; i < reads; ++i) {
        for (const auto& [position, tap] : window) {
          rows.add((first + i) * inputs + position,
                   kernel.numerator((channel * reads + i) * filter + tap));
        }
      }
      rows.end_row();
    }
    return {std::move(rows), shape.input_channels * inputs, kernel.denominator()};
  }

  Integers numbers(const char* name, std::size_t count, const Integers& otherwise,
                   std::int64_t least) const {
    Integers values = op_.list(name).value_or(otherwise);
    if (values.empty()) values = otherwise;
    const auto fits = [&](std::int64_t value) {
      return least <= value && value <= std::int64_t{max_weights};
    };
    if (values.size() == count && std::ranges::all_of(values, fits)) return values;
    throw InputError(
        fmt::format("its {} must be {} numbers from {} to {}", name, count, least, max_weights));
  }

  std::string padding() const {
    std::string mode = op_.text("auto_pad", "NOTSET");
    if (mode == "NOTSET" || mode == "VALID" || mode == "SAME_UPPER" || mode == "SAME_LOWER")
      return mode;
    if (mode.empty()) return "NOTSET";
    throw InputError(fmt::format("the auto_pad {} is not read", shown(mode)));
  }

  static std::int64_t reach(const ConvolutionAxis& axis) {
    return (axis.kernel - 1) * axis.dilation + 1;
  }

  void share(std::int64_t total, ConvolutionAxis& axis, std::int64_t& after) const {
    total = std::max<std::int64_t>(total, 0);
    axis.pad = padding() == "SAME_UPPER" ? total / 2 : total - total / 2;
    after = total - axis.pad;
  }

  /// The standard's formula for the pads has no case for a negative total. onnxruntime then moves
  /// the windows inwards, where others pad nothing. It also pads a pool as if it were not dilated.
  void require_agreed_same(const ConvolutionAxis& axis, std::int64_t total) const {
    const bool is_pool = op_.node.op_type() != "Conv";
    if (total + (is_pool ? 0 : 1) + (padding() == "SAME_LOWER" ? 1 : 0) <= -2)
      throw InputError("runtimes differ on an auto_pad that would be negative; give the pads");
    if (is_pool && axis.kernel > 1 && axis.dilation > 1)
      throw InputError("runtimes differ on auto_pad with dilations; give the pads");
  }

  std::int64_t slid_length(ConvolutionAxis& axis, std::int64_t& after) const {
    const std::int64_t input = axis.input;
    const std::int64_t stride = axis.stride;
    if (padding().starts_with("SAME")) {
      const std::int64_t length = (input + stride - 1) / stride;
      const std::int64_t total = (length - 1) * stride + reach(axis) - input;
      require_agreed_same(axis, total);
      share(total, axis, after);
      return length;
    }
    if (padding() == "VALID") share(0, axis, after);
    const std::int64_t before = axis.pad;
    const std::int64_t room = input + before + after - reach(axis);
    if (op_.integer("ceil_mode", 0) == 0) return room < 0 ? 0 : room / stride + 1;
    if (padding() == "VALID" && room % stride != 0) {
      throw InputError("runtimes differ on ceil_mode with auto_pad; give the pads");
    }
    if (room <= -stride) return 0;
    // A last window that would start in the padding is dropped.
    const std::int64_t last = (room + stride - 1) / stride;
    return last * stride >= input + before ? last : last + 1;
  }

  std::int64_t spread_length(ConvolutionAxis& axis, std::int64_t& after, std::size_t k) const {
    const std::size_t n = from_.size() - 2;
    const std::int64_t whole = (axis.input - 1) * axis.stride + reach(axis) +
                               numbers("output_padding", n, Integers(n), 0)[k];
    if (op_.has("output_shape") || padding().starts_with("SAME")) {
      const std::int64_t length =
          op_.has("output_shape") ? numbers("output_shape", n, {}, 1)[k] : axis.input * axis.stride;
      if (whole < length && padding() != "NOTSET")
        throw InputError("runtimes differ on an auto_pad that would be negative");
      share(whole - length, axis, after);
      return length;
    }
    if (padding() == "VALID") share(0, axis, after);
    return whole - static_cast<std::int64_t>(axis.pad) - after;
  }

  const Operation& op_;
  const Shape& from_;
};

template <bool transposed>
Tensor convolution(Operation& op) {
  Tensor kernel = op.constant(1);
  const Shape lengths = kernel.shape;
  const Shape& from = op.input(0).shape;
  if (lengths.size() != from.size() || lengths.size() < 2 || kernel.size() == 0)
    fail_misfit(from, lengths);
  Sliding sliding(op, {lengths.begin() + 2, lengths.end()}, transposed);
  const std::size_t groups = op.integer("group", 1);
  if (groups == 0 || lengths[0] % groups != 0)
    throw InputError("the groups do not divide the channels");
  if (from[1] != (transposed ? lengths[0] : lengths[1] * groups)) fail_misfit(from, lengths);
  sliding.shape.groups = groups;
  const std::size_t channels = sliding.shape.output_channels =
      transposed ? lengths[1] * groups : lengths[0];
  if (transposed) {
    const Shape grouped = {groups, lengths[0] / groups, lengths[1], sliding.taps()};
    kernel = selected({&kernel}, transposition(grouped, {0, 2, 1, 3}));
  }
  Tensor result = sliding.convolve(op.input(0), kernel);
  if (!op.has_input(2)) return result;
  Shape spread(from.size() - 1, 1);
  spread[0] = channels;
  return op.tracer.add(result, op.input(2).with_shape(spread));
}

Tensor average_pool(Operation& op) {
  const Sliding sliding(op, {}, false);
  const Shape result = sliding.result_shape();
  Axes counted = sliding.axes;
  for (std::size_t k = 0; k < counted.size() && op.integer("count_include_pad", 0) != 0; ++k)
    counted[k].input += std::exchange(counted[k].pad, 0) + sliding.pads_after[k];
  Integers counts(volume(counted, &ConvolutionAxis::output));
  element_count({counts.size(), sliding.taps()});
  for (std::size_t k = 0; k < counts.size(); ++k)
    counts[k] = std::ssize(taps_at(sliding.shape, counted, k));
  if (std::ranges::count(counts, 0) > 0) throw InputError("a window holds no value");
  if (op.integer("count_include_pad", 0) != 0 && op.context.opset < 19 &&
      std::ranges::count(counts, sliding.taps()) < std::ssize(counts)) {
    throw InputError(
        "before opset 19, runtimes differ on count_include_pad for a window that ceil_mode lets "
        "pass the pads; export the model with opset 19 or later");
  }
  const bool even = std::ranges::count(counts, counts[0]) == std::ssize(counts);
  const Tensor weight = scalar_tensor(fraction(1, even ? counts[0] : 1), op.input(0).type);
  Tensor sums = sliding.convolve(
      op.input(0), selected({&weight}, broadcast_to({}, {result[1], sliding.taps()})));
  if (even) return sums;
  return op.tracer.divide(sums,
                          integer_tensor(counts).with_shape({result.begin() + 2, result.end()}));
}

/// (Σ |x|ᵖ)^(1/p), where `sums` adds up each window.
Tensor pooled_norms(Operation& op, const std::function<Tensor(const Tensor&)>& sums) {
  const Tensor& values = op.input(0);
  const std::int64_t p = op.integer("p", 2);
  if (p < 1 || !values.is_float()) throw InputError("it needs floats, and a p of at least 1");
  // A runtime may call its power function for any p.
  op.approximate();
  if (p == 1) return sums(op.tracer.magnitude(values));
  if (p == 2)
    return op.tracer.curve(Curve::Function::sqrt, sums(op.tracer.multiply(values, values)));
  const auto power = [&](const Tensor& base, const Rational& exponent) {
    Tensor result = op.as("Pow", {base, scalar_tensor(exponent, values.type)});
    op.approximate();
    return result;
  };
  const Tensor powers = power(op.tracer.magnitude(values), p);
  return power(op.tracer.relu(sums(powers)), fraction(1, p));
}

Tensor global_power_pool(Operation& op) {
  const Shape& shape = op.input(0).shape;
  const Reduction planes = reduction_over(shape, axis_range(2, shape.size()));
  return pooled_norms(op, [&](const Tensor& powers) {
    return op.tracer.sums(powers, planes.groups, planes.shape);
  });
}

Tensor power_pool(Operation& op) {
  const Sliding sliding(op, {}, false);
  const Tensor one = scalar_tensor(1, op.input(0).type);
  const Tensor ones =
      selected({&one}, broadcast_to({}, {sliding.result_shape()[1], sliding.taps()}));
  return pooled_norms(op, [&](const Tensor& powers) { return sliding.convolve(powers, ones); });
}

Tensor max_pool(Operation& op) {
  const Sliding sliding(op, {}, false);
  const Shape result = sliding.result_shape();
  element_count({element_count(result), sliding.taps()});
  const std::size_t inputs = volume(sliding.axes, &ConvolutionAxis::input);
  const std::size_t outputs = volume(sliding.axes, &ConvolutionAxis::output);
  Groups windows(element_count(result));
  for (std::size_t k = 0; k < outputs; ++k) {
    const auto taps = taps_at(sliding.shape, sliding.axes, k);
    for (std::size_t plane = 0; plane < windows.size() / outputs; ++plane) {
      for (const auto& [position, tap] : taps)
        windows[plane * outputs + k].push_back(plane * inputs + position);
    }
  }
  return op.tracer.extremes(Extreme::largest, op.input(0), windows, result);
}

}  // namespace

Operators window_operators() {
  return {{"AveragePool", average_pool},
          {"Conv", convolution<false>},
          {"ConvTranspose", convolution<true>},
          {"GlobalLpPool", global_power_pool},
          {"LpPool", power_pool},
          {"MaxPool", max_pool}};
}

}  // namespace hullproof::tracing
