// The operators that only move values.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// Moves values on one axis after another, and makes one node of it all.
class AxisMoves {
 public:
  explicit AxisMoves(const Tensor& tensor)
      : fill_(tensor.size()), moved_(broadcast_to(tensor.shape, tensor.shape)) {}

  /// The new axis has `length` places, and index(k) says what each takes: −1 for the fill.
  template <class Index>
  void move(std::size_t axis, std::int64_t length, const Index& index) {
    if (length < 0) throw InputError("an axis gets a negative length");
    Integers indices(element_count({static_cast<std::size_t>(length)}));
    for (std::int64_t k = 0; k < length; ++k) indices[k] = index(k);
    Selection next = along_axis(moved_.shape, axis, indices);
    moved_.sources.push_back(fill_);
    for (std::size_t& source : next.sources) source = moved_.sources[source];
    moved_ = std::move(next);
  }

  const Selection& selection() const { return moved_; }

 private:
  std::size_t fill_;
  Selection moved_;
};

/// The axes that a node names, or else the first `count`.
Shape named_axes(const Operation& op, std::size_t k, std::size_t count) {
  Integers axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  axes = op.list_or_input("axes", k).value_or(axes);
  const std::size_t rank = op.input(0).shape.size();
  axis_set(axes, rank);
  Shape places;
  for (const std::int64_t axis : axes) places.push_back(axis_index(axis, rank));
  return places;
}

Tensor transpose(Operation& op) {
  Integers order(op.input(0).shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  return op.tracer.select({&op.input(0)},
                          transposition(op.input(0).shape, op.list("perm").value_or(order)));
}

Tensor concat(Operation& op) {
  std::vector<const Tensor*> parts = {&op.input(0)};
  std::vector<Shape> shapes = {op.input(0).shape};
  for (std::size_t k = 1; k < op.input_count(); ++k) {
    parts.push_back(&op.input(k));
    shapes.push_back(op.input(k).shape);
  }
  return op.tracer.select(parts, concatenation(shapes, op.integer("axis", 1)));
}

Tensor reshape(Operation& op) {
  const Integers lengths = op.list_or_input("shape").value_or(Integers());
  if (op.integer("allowzero", 0) != 0 && std::ranges::count(lengths, 0) > 0) {
    return op.input(0).with_shape({lengths.begin(), lengths.end()});
  }
  return op.input(0).with_shape(reshaped(op.input(0).shape, lengths));
}

Tensor flatten(Operation& op) {
  const Shape& shape = op.input(0).shape;
  const std::int64_t axis = op.integer("axis", 1);
  const auto split = shape.begin() + axis_index(axis, shape.size() + (axis < 0 ? 0 : 1));
  return op.input(0).with_shape(
      {element_count({shape.begin(), split}), element_count({split, shape.end()})});
}

Tensor squeeze(Operation& op) {
  const Shape& shape = op.input(0).shape;
  const std::set<std::size_t> named =
      axis_set(op.list_or_input("axes").value_or(Integers()), shape.size());
  Shape kept;
  for (std::size_t k = 0; k < shape.size(); ++k) {
    if (named.empty() ? shape[k] != 1 : !named.contains(k)) kept.push_back(shape[k]);
  }
  return op.input(0).with_shape(kept);
}

Tensor unsqueeze(Operation& op) {
  Shape shape = op.input(0).shape;
  const Integers axes = op.list_or_input("axes").value_or(Integers());
  for (const std::size_t axis : axis_set(axes, shape.size() + axes.size()))
    shape.insert(shape.begin() + axis, 1);
  return op.input(0).with_shape(shape);
}

Tensor expand(Operation& op) {
  const Integers lengths = op.integers(1);
  const Shape& shape = op.input(0).shape;
  return op.tracer.select(
      {&op.input(0)},
      broadcast_to(shape, broadcast_shape(shape, {lengths.begin(), lengths.end()})));
}

Tensor tile(Operation& op) {
  const Tensor& tensor = op.input(0);
  const Integers repeats = op.integers(1);
  if (repeats.size() != tensor.shape.size()) throw InputError("it needs one count an axis");
  element_count({repeats.begin(), repeats.end()});
  AxisMoves moves(tensor);
  for (std::size_t axis = 0; axis < repeats.size(); ++axis) {
    const std::int64_t length = tensor.shape[axis];
    moves.move(axis, length * repeats[axis], [&](std::int64_t k) { return k % length; });
  }
  return op.tracer.select({&tensor}, moves.selection());
}

/// An index may count from the end.
std::int64_t place_among(std::int64_t index, std::int64_t length) {
  if (index < -length || index >= length)
    throw InputError(fmt::format("there is no index {} among {}", index, length));
  return index < 0 ? index + length : index;
}

Tensor gather(Operation& op) {
  const Tensor& tensor = op.input(0);
  const std::size_t axis = axis_index(op.integer("axis", 0), tensor.shape.size());
  Integers indices = op.integers(1);
  for (std::int64_t& index : indices) index = place_among(index, tensor.shape[axis]);
  Shape shape = tensor.shape;
  shape.insert(shape.erase(shape.begin() + axis), op.input(1).shape.begin(),
               op.input(1).shape.end());
  return op.tracer.select({&tensor}, along_axis(tensor.shape, axis, indices)).with_shape(shape);
}

/// The elements that input 1 names, each by its index on one axis and its own place on the others.
Selection listed_elements(const Operation& op) {
  const Shape& shape = op.input(0).shape;
  const Shape& listed = op.input(1).shape;
  const std::size_t axis = axis_index(op.integer("axis", 0), shape.size());
  for (std::size_t k = 0; k < shape.size(); ++k) {
    if (listed.size() != shape.size() || (k != axis && listed[k] > shape[k]))
      fail_misfit(shape, listed);
  }
  Shape strides = strides_of(shape);
  const std::size_t stride = std::exchange(strides[axis], 0);
  Selection selection = strided(listed, strides);
  const Integers indices = op.integers(1);
  for (std::size_t k = 0; k < indices.size(); ++k)
    selection.sources[k] += place_among(indices[k], shape[axis]) * stride;
  return selection;
}

/// The slices that input 1 names, each by its indices on the first axes.
Selection listed_slices(const Operation& op) {
  const Shape& shape = op.input(0).shape;
  Selection selection{op.input(1).shape, {}};
  if (op.integer("batch_dims", 0) != 0) throw InputError("its batch_dims must be 0");
  if (selection.shape.empty() || selection.shape.back() == 0 ||
      selection.shape.back() > shape.size())
    fail_misfit(shape, selection.shape);
  const std::size_t depth = selection.shape.back();
  selection.shape.pop_back();
  selection.shape.insert(selection.shape.end(), shape.begin() + depth, shape.end());
  element_count(selection.shape);
  const Shape strides = strides_of(shape);
  const Integers indices = op.integers(1);
  for (std::size_t first = 0; first < indices.size(); first += depth) {
    std::size_t start = 0;
    for (std::size_t k = 0; k < depth; ++k)
      start += place_among(indices[first + k], shape[k]) * strides[k];
    for (std::size_t k = 0; k < strides[depth - 1]; ++k) selection.sources.push_back(start + k);
  }
  return selection;
}

template <Selection (*listed)(const Operation&)>
Tensor gather_listed(Operation& op) {
  return op.tracer.select({&op.input(0)}, listed(op));
}

template <Selection (*listed)(const Operation&)>
Tensor scatter_listed(Operation& op) {
  const Tensor& tensor = op.input(0);
  const Tensor& updates = op.input(2);
  const Selection targets = listed(op);
  if (updates.shape != targets.shape) fail_misfit(targets.shape, updates.shape);
  const std::string reduction = op.text("reduction", "none");
  if (reduction != "none" && reduction != "add")
    throw InputError(fmt::format("the reduction {} is not read", shown(reduction)));
  Groups groups(tensor.size());
  for (std::size_t k = 0; k < targets.sources.size(); ++k) groups[targets.sources[k]].push_back(k);
  if (reduction == "add")
    return op.tracer.add(tensor, op.tracer.sums(updates, groups, tensor.shape));
  Selection selection = broadcast_to(tensor.shape, tensor.shape);
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (groups[k].size() > 1) throw InputError("runtimes differ on two updates of one element");
    if (!groups[k].empty()) selection.sources[k] = groups.size() + groups[k][0];
  }
  return op.tracer.select({&tensor, &updates}, selection);
}

template <bool to_space>
Tensor move_blocks(Operation& op) {
  const Shape& from = op.input(0).shape;
  const std::size_t side = op.integer("blocksize", 0);
  const std::size_t block = element_count({side, side});
  if (from.size() != 4 || side == 0 ||
      (to_space ? from[1] % block : from[2] % side + from[3] % side) != 0) {
    throw InputError(fmt::format("its blocks do not fit the shape {}", shape_text(from)));
  }
  const std::string mode = op.text("mode", "DCR");
  if (mode != "DCR" && (mode != "CRD" || !to_space))
    throw InputError(fmt::format("the mode {} is not read", shown(mode)));
  const std::size_t n = from[0];
  const std::size_t c = to_space ? from[1] / block : from[1];
  const std::size_t h = to_space ? from[2] : from[2] / side;
  const std::size_t w = to_space ? from[3] : from[3] / side;
  Selection moved = !to_space       ? transposition({n, c, h, side, w, side}, {0, 3, 5, 1, 2, 4})
                    : mode == "DCR" ? transposition({n, side, side, c, h, w}, {0, 3, 4, 1, 5, 2})
                                    : transposition({n, c, side, side, h, w}, {0, 1, 4, 2, 5, 3});
  moved.shape = to_space ? Shape{n, c, h * side, w * side} : Shape{n, c * block, h, w};
  return op.tracer.select({&op.input(0)}, moved);
}

Tensor triangle(Operation& op) {
  const Tensor& tensor = op.input(0);
  if (tensor.shape.size() < 2) throw InputError("its input has no two axes");
  const std::int64_t diagonal = op.has_input(1) && op.single(1).size() == 1 ? op.integers(1)[0] : 0;
  const std::int64_t columns = tensor.shape.back();
  const std::int64_t rows = tensor.shape[tensor.shape.size() - 2];
  const bool upper = op.integer("upper", 1) != 0;
  Selection selection = broadcast_to(tensor.shape, tensor.shape);
  for (std::int64_t k = 0; k < std::ssize(selection.sources); ++k) {
    const std::int64_t above = k % columns - k / columns % rows;
    if (upper ? above < diagonal : above > diagonal)
      selection.sources[k] = selection.sources.size();
  }
  const Tensor zero = scalar_tensor(0, tensor.type);
  return op.tracer.select({&tensor, &zero}, selection);
}

Tensor slice(Operation& op) {
  const Tensor& tensor = op.input(0);
  const Integers starts = op.list_or_input("starts", 1).value_or(Integers());
  const Integers ends = op.list_or_input("ends", 2).value_or(Integers());
  const Shape axes = named_axes(op, 3, starts.size());
  const Integers steps = op.has_input(4) ? op.integers(4) : Integers(starts.size(), 1);
  if (ends.size() != starts.size() || axes.size() != starts.size() ||
      steps.size() != starts.size()) {
    throw InputError("its starts, ends, axes and steps differ in number");
  }
  AxisMoves moves(tensor);
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const std::int64_t length = tensor.shape[axes[k]];
    if (steps[k] == 0) throw InputError("a step is 0");
    if (length == 0) continue;
    const std::int64_t step = std::clamp(steps[k], -length, length);
    const std::int64_t back = step < 0 ? 1 : 0;
    const auto place = [&](std::int64_t index, std::int64_t least) {
      return std::clamp(index < 0 ? index + length : index, least, length - back);
    };
    const std::int64_t start = place(starts[k], 0);
    const std::int64_t count = (place(ends[k], -back) - start + step + 2 * back - 1) / step;
    moves.move(axes[k], std::max<std::int64_t>(count, 0),
               [&](std::int64_t j) { return start + j * step; });
  }
  return op.tracer.select({&tensor}, moves.selection());
}

Tensor split(Operation& op) {
  const Tensor& tensor = op.input(0);
  const std::size_t axis = axis_index(op.integer("axis", 0), tensor.shape.size());
  const std::int64_t length = tensor.shape[axis];
  const int parts = op.node.output_size();
  Integers even(parts, (length + parts - 1) / parts);
  if (op.has("num_outputs")) even.back() = length - even[0] * (parts - 1);
  Integers lengths = op.list_or_input("split").value_or(even);
  if (lengths.empty()) lengths = even;
  const auto fits = [&](std::int64_t part) { return 0 <= part && part <= length; };
  if (std::ssize(lengths) != parts || op.integer("num_outputs", parts) != parts ||
      !std::ranges::all_of(lengths, fits) ||
      std::reduce(lengths.begin(), lengths.end()) != length) {
    throw InputError(fmt::format("its {} parts do not make up the length {}", parts, length));
  }
  std::int64_t start = 0;
  for (int k = 0; k < parts; start += lengths[k++]) {
    Integers indices(lengths[k]);
    std::iota(indices.begin(), indices.end(), start);
    op.outputs[k] = op.tracer.select({&tensor}, along_axis(tensor.shape, axis, indices));
  }
  return op.outputs[0];
}

Tensor pad(Operation& op) {
  const Tensor& tensor = op.input(0);
  const Shape axes = named_axes(op, 3, tensor.shape.size());
  const Integers pads = op.list_or_input("pads").value_or(Integers());
  const std::string mode = op.text("mode", "constant");
  if (pads.size() != 2 * axes.size()) throw InputError("it needs two pads an axis");
  if (mode != "constant" && mode != "edge" && mode != "reflect" && mode != "wrap") {
    throw InputError(fmt::format("the mode {} is not read", shown(mode)));
  }
  AxisMoves moves(tensor);
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const std::int64_t before = pads[k];
    const std::int64_t after = pads[k + axes.size()];
    const std::int64_t length = tensor.shape[axes[k]];
    if (std::min(before, after) < -length) throw InputError("it cuts off more than there is");
    element_count({static_cast<std::size_t>(std::max<std::int64_t>({before, after, 0}))});
    // What a negative pad cuts off is not there to be repeated.
    const std::int64_t first = std::max<std::int64_t>(-before, 0);
    const std::int64_t kept = length - first + std::min<std::int64_t>(after, 0);
    if (kept <= 0 && mode != "constant") throw InputError("it has no value to repeat");
    moves.move(axes[k], length + before + after, [&](std::int64_t j) -> std::int64_t {
      const std::int64_t place = j - before - first;
      if (mode == "constant") return 0 <= place && place < kept ? first + place : -1;
      if (mode == "edge") return first + std::clamp<std::int64_t>(place, 0, kept - 1);
      const std::int64_t period = mode == "wrap" ? kept : std::max<std::int64_t>(2 * kept - 2, 1);
      const std::int64_t phase = (place % period + period) % period;
      return first + (phase < kept ? phase : period - phase);
    });
  }
  const Tensor fill =
      op.has_input(2) && op.input(2).size() > 0 ? op.single(2) : op.real("value", 0);
  return op.tracer.select({&tensor, &fill}, moves.selection());
}

Tensor where(Operation& op) {
  const Tensor& condition = op.input(0);
  const Tensor& first = op.input(1);
  const Tensor& second = op.input(2);
  if (!condition.constant) {
    op.round_nothing();
    return either(op.tracer, condition, first, second);
  }
  const Shape shape = broadcast_shape(condition.shape, broadcast_shape(first.shape, second.shape));
  const Selection tests = broadcast_to(condition.shape, shape);
  const Selection others = broadcast_to(second.shape, shape);
  Selection selection = broadcast_to(first.shape, shape);
  const std::size_t start = first.size();
  for (std::size_t k = 0; k < tests.sources.size(); ++k) {
    if (condition.constant->values.is_zero(tests.sources[k]))
      selection.sources[k] = start + others.sources[k];
  }
  return op.tracer.select({&first, &second}, selection);
}

}  // namespace

Operators index_operators() {
  return {{"Concat", concat},
          {"DepthToSpace", move_blocks<true>},
          {"Expand", expand},
          {"Flatten", flatten},
          {"Gather", gather},
          {"GatherElements", gather_listed<listed_elements>},
          {"GatherND", gather_listed<listed_slices>},
          {"Identity", [](Operation& op) { return op.input(0); }},
          {"Pad", pad},
          {"Reshape", reshape},
          {"ScatterElements", scatter_listed<listed_elements>},
          {"ScatterND", scatter_listed<listed_slices>},
          {"Slice", slice},
          {"SpaceToDepth", move_blocks<false>},
          {"Split", split},
          {"Squeeze", squeeze},
          {"Tile", tile},
          {"Transpose", transpose},
          {"Trilu", triangle},
          {"Unsqueeze", unsqueeze},
          {"Where", where}};
}

}  // namespace hullproof::tracing
