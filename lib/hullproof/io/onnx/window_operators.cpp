// Convolutions, pools and reductions: each result reads a window of the input.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <numeric>

#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// Where a node's window goes on a tensor of batch × channels × one or two axes.
class Sliding {
 public:
  Sliding(const Operation& op, const Integers& kernel, bool transposed)
      : op_(op), from_(op.input(0).shape) {
    if (from_.size() != 3 && from_.size() != 4) {
      throw InputError(fmt::format("the shape {} is not batch, channels and one or two axes",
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
      ConvolutionAxis& axis = shape.axes[2 - n + k] = {
          from_[2 + k], 0, size(kernels), size(strides), size(dilations), size(pads)};
      std::int64_t& after = pads_after[2 - n + k] = pads[n + k];
      const std::int64_t length =
          transposed ? spread_length(axis, after, k) : slid_length(axis, after);
      if (length < 1) throw InputError("its window is larger than its padded input");
      axis.output = length;
    }
  }

  Shape result_shape() const {
    Shape result = {from_[0], shape.output_channels, shape.axes[0].output, shape.axes[1].output};
    if (from_.size() == 3) result.erase(result.begin() + 2);
    element_count(result);
    return result;
  }

  /// Applies the kernel to each row of the batch.
  Tensor convolve(const Tensor& kernel) const {
    const Shape result = result_shape();
    const LinearMap map = LinearMap::of_kernel(shape, kernel.constant->values);
    std::vector<Tensor> rows;
    for (std::int64_t row = 0; row < static_cast<std::int64_t>(from_[0]); ++row) {
      const Tensor values = op_.tracer.select({&op_.input(0)}, along_axis(from_, 0, {row}));
      rows.push_back(op_.tracer.product(map, kernel, values, {map.rows()}));
    }
    std::vector<const Tensor*> parts;
    parts.reserve(rows.size());
    for (const Tensor& row : rows) parts.push_back(&row);
    return op_.tracer.select(parts, broadcast_to(result, result));
  }

  /// At first each channel is a group of its own, as in a pool.
  Convolution shape;
  std::array<std::int64_t, 2> pads_after = {};

 private:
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
    const Shape grouped = {groups, lengths[0] / groups, lengths[1], sliding.shape.taps()};
    kernel = selected({&kernel}, transposition(grouped, {0, 2, 1, 3}));
  }
  Tensor result = sliding.convolve(kernel);
  if (!op.has_input(2)) return result;
  Shape spread(from.size() - 1, 1);
  spread[0] = channels;
  return op.tracer.add(result, op.input(2).with_shape(spread));
}

Tensor average_pool(Operation& op) {
  const Sliding sliding(op, {}, false);
  const Shape result = sliding.result_shape();
  Convolution counted = sliding.shape;
  for (std::size_t k = 0; k < 2 && op.integer("count_include_pad", 0) != 0; ++k) {
    counted.axes[k].input += std::exchange(counted.axes[k].pad, 0) + sliding.pads_after[k];
  }
  element_count({counted.output_area(), counted.taps()});
  Integers counts(counted.output_area());
  for (std::size_t k = 0; k < counts.size(); ++k)
    counted.for_taps(k, [&](std::size_t, std::size_t) { ++counts[k]; });
  if (std::ranges::count(counts, 0) > 0) throw InputError("a window holds no value");
  if (op.integer("count_include_pad", 0) != 0 && op.context.opset < 19 &&
      std::ranges::count(counts, counted.taps()) < std::ssize(counts)) {
    throw InputError(
        "before opset 19, runtimes differ on count_include_pad for a window that ceil_mode lets "
        "pass the pads; export the model with opset 19 or later");
  }
  const bool even = std::ranges::count(counts, counts[0]) == std::ssize(counts);
  const Tensor weight = scalar_tensor(fraction(1, even ? counts[0] : 1), op.input(0).type);
  Tensor sums =
      sliding.convolve(selected({&weight}, broadcast_to({}, {result[1], counted.taps()})));
  if (even) return sums;
  return op.tracer.divide(sums,
                          integer_tensor(counts).with_shape({result.begin() + 2, result.end()}));
}

Tensor max_pool(Operation& op) {
  const Sliding sliding(op, {}, false);
  const Convolution& shape = sliding.shape;
  const Shape result = sliding.result_shape();
  element_count({element_count(result), shape.taps()});
  Groups windows(element_count(result));
  for (std::size_t k = 0; k < windows.size(); ++k) {
    shape.for_taps(k % shape.output_area(), [&](std::size_t position, std::size_t) {
      windows[k].push_back(k / shape.output_area() * shape.input_area() + position);
    });
  }
  return op.tracer.extremes(Extreme::largest, op.input(0), windows, result);
}

enum class Reduction { sum, mean, largest, least, product };

Tensor reduced(Operation& op, Reduction reduction, const std::set<std::size_t>& axes, bool keep) {
  const Tensor& tensor = op.input(0);
  if (tensor.size() == 0 && reduction != Reduction::sum && reduction != Reduction::product) {
    throw InputError("its input is empty");
  }
  Shape kept = tensor.shape;
  Shape shape;
  for (std::size_t k = 0; k < kept.size(); ++k) {
    if (axes.contains(k)) kept[k] = 1;
    if (keep || !axes.contains(k)) shape.push_back(kept[k]);
  }
  Groups windows(element_count(kept));
  const std::vector<std::size_t> results = broadcast_to(kept, tensor.shape).sources;
  for (std::size_t k = 0; k < results.size(); ++k) windows[results[k]].push_back(k);
  if (reduction == Reduction::largest || reduction == Reduction::least) {
    const Extreme side = reduction == Reduction::largest ? Extreme::largest : Extreme::least;
    return op.tracer.extremes(side, tensor, windows, shape);
  }
  if (reduction == Reduction::product) {
    const Tensor& factors = op.constant(0);
    return mapped({shape}, tensor.type, [&](std::size_t k) {
      Number result{1};
      for (const std::size_t j : windows[k])
        result = constant_tensor({}, tensor.type, {result * factors.at(j)}).at(0);
      return result;
    });
  }
  SparseRows ones;
  for (const std::vector<std::size_t>& window : windows) {
    for (const std::size_t place : window) ones.add(place, 1);
    ones.end_row();
  }
  const Tensor sums = op.tracer.product({std::move(ones), tensor.size(), 1},
                                        scalar_tensor(1, int64_type), tensor, shape);
  return reduction == Reduction::sum
             ? sums
             : op.tracer.divide(sums, scalar_tensor(windows[0].size(), int64_type));
}

std::set<std::size_t> axes_from(std::size_t first, const Tensor& tensor) {
  std::set<std::size_t> axes;
  for (std::size_t k = first; k < tensor.shape.size(); ++k) axes.insert(k);
  return axes;
}

template <Reduction reduction>
Tensor reduce(Operation& op) {
  const Tensor& tensor = op.input(0);
  const Integers axes = op.list_or_input("axes").value_or(Integers());
  if (axes.empty() && op.integer("noop_with_empty_axes", 0) != 0) return tensor;
  return reduced(op, reduction,
                 axes.empty() ? axes_from(0, tensor) : axis_set(axes, tensor.shape.size()),
                 op.integer("keepdims", 1) != 0);
}

template <Reduction reduction>
Tensor global_pool(Operation& op) {
  return reduced(op, reduction, axes_from(2, op.input(0)), true);
}

}  // namespace

Operators window_operators() {
  return {{"AveragePool", average_pool},
          {"Conv", convolution<false>},
          {"ConvTranspose", convolution<true>},
          {"GlobalAveragePool", global_pool<Reduction::mean>},
          {"GlobalMaxPool", global_pool<Reduction::largest>},
          {"MaxPool", max_pool},
          {"ReduceMax", reduce<Reduction::largest>},
          {"ReduceMean", reduce<Reduction::mean>},
          {"ReduceMin", reduce<Reduction::least>},
          {"ReduceProd", reduce<Reduction::product>},
          {"ReduceSum", reduce<Reduction::sum>}};
}

}  // namespace hullproof::tracing
