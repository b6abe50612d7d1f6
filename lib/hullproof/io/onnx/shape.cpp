#include "hullproof/io/onnx/shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (std::size_t k = shape.size(); k-- > 1;) strides[k - 1] = strides[k] * shape[k];
  return strides;
}

Selection strided(const Shape& shape, const Shape& strides) {
  element_count(shape);
  Selection selection{shape, {0}};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<std::size_t> finer;
    for (const std::size_t start : selection.sources) {
      for (std::size_t k = 0; k < shape[axis]; ++k) finer.push_back(start + k * strides[axis]);
    }
    selection.sources = std::move(finer);
  }
  return selection;
}

void fail_misfit(const Shape& left, const Shape& right) {
  throw InputError(
      fmt::format("the shapes {} and {} do not fit", shape_text(left), shape_text(right)));
}

std::size_t element_count(const Shape& shape, std::size_t most) {
  constexpr std::size_t max_rank = 32;
  if (shape.size() > max_rank) throw InputError(fmt::format("more than {} axes", max_rank));
  std::size_t count = 1;
  for (const std::size_t length : shape) {
    if (length > most / count) {
      throw InputError(
          fmt::format("the shape {} is past the limit of {} numbers", shape_text(shape), most));
    }
    count *= std::max<std::size_t>(length, 1);
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : count;
}

std::string shape_text(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::size_t axis_index(std::int64_t axis, std::size_t rank) {
  const auto axes = static_cast<std::int64_t>(rank);
  if (axis < -axes || axis >= axes) {
    throw InputError(fmt::format("there is no axis {} among {}", axis, rank));
  }
  return axis < 0 ? axis + axes : axis;
}

std::set<std::size_t> axis_set(const Integers& axes, std::size_t rank) {
  std::set<std::size_t> set;
  for (const std::int64_t axis : axes) {
    if (!set.insert(axis_index(axis, rank)).second) throw InputError("it names an axis twice");
  }
  return set;
}

std::set<std::size_t> axis_range(std::size_t first, std::size_t end) {
  std::set<std::size_t> axes;
  for (std::size_t k = first; k < end; ++k) axes.insert(k);
  return axes;
}

Reduction reduction_over(const Shape& shape, const std::set<std::size_t>& axes) {
  Reduction reduction{shape, {}};
  for (const std::size_t axis : axes) reduction.shape[axis] = 1;
  reduction.groups.resize(element_count(reduction.shape));
  const std::vector<std::size_t> results = broadcast_to(reduction.shape, shape).sources;
  for (std::size_t k = 0; k < results.size(); ++k) reduction.groups[results[k]].push_back(k);
  return reduction;
}

Shape broadcast_shape(const Shape& left, const Shape& right) {
  if (left.size() < right.size()) return broadcast_shape(right, left);
  Shape shape = left;
  for (std::size_t k = 0; k < right.size(); ++k) {
    std::size_t& length = shape[left.size() - right.size() + k];
    if (length != right[k] && length != 1 && right[k] != 1) fail_misfit(left, right);
    if (length == 1) length = right[k];
  }
  return shape;
}

Selection broadcast_to(const Shape& from, const Shape& to) {
  if (broadcast_shape(from, to) != to) fail_misfit(from, to);
  Shape padded(to.size() - from.size(), 1);
  padded.insert(padded.end(), from.begin(), from.end());
  Shape strides = strides_of(padded);
  for (std::size_t k = 0; k < to.size(); ++k) {
    if (padded[k] == 1) strides[k] = 0;
  }
  return strided(to, strides);
}

Selection transposition(const Shape& from, const Integers& order) {
  const Shape own = strides_of(from);
  Shape shape;
  Shape strides;
  for (std::size_t k = 0; k < from.size(); ++k) {
    if (order.size() != from.size() || std::ranges::count(order, static_cast<int>(k)) != 1) {
      throw InputError(fmt::format("perm is no order of {} axes", from.size()));
    }
  }
  for (const std::int64_t axis : order) {
    shape.push_back(from[axis_index(axis, from.size())]);
    strides.push_back(own[axis]);
  }
  return strided(shape, strides);
}

Selection concatenation(const std::vector<Shape>& parts, std::int64_t axis) {
  const std::size_t along = axis_index(axis, parts.at(0).size());
  Selection selection{parts[0], {}};
  selection.shape[along] = 0;
  for (const Shape& part : parts) {
    Shape others = part;
    if (along < others.size()) others[along] = parts[0][along];
    if (along >= others.size() || others != parts[0]) fail_misfit(parts[0], part);
    selection.shape[along] += part[along];
  }
  element_count(selection.shape);
  const std::size_t slices = element_count({parts[0].begin(), parts[0].begin() + along});
  for (std::size_t slice = 0; slice < slices; ++slice) {
    std::size_t start = 0;
    for (const Shape& part : parts) {
      const std::size_t size = element_count(part) / slices;
      for (std::size_t k = 0; k < size; ++k) selection.sources.push_back(start + slice * size + k);
      start += size * slices;
    }
  }
  return selection;
}

Selection along_axis(const Shape& from, std::size_t axis, const Integers& indices) {
  Selection selection{from, {}};
  selection.shape[axis] = indices.size();
  const std::size_t count = element_count(selection.shape);
  const std::size_t fill = element_count(from);
  const std::size_t inner = strides_of(from)[axis];
  for (std::size_t k = 0; k < count; ++k) {
    const std::int64_t index = indices[k / inner % indices.size()];
    const std::size_t outer = k / inner / indices.size();
    selection.sources.push_back(index < 0 ? fill
                                          : (outer * from[axis] + index) * inner + k % inner);
  }
  return selection;
}

Shape reshaped(const Shape& from, const Integers& lengths) {
  Shape shape;
  for (const std::int64_t length : lengths) {
    const bool keeps = length == 0 && shape.size() < from.size();
    shape.push_back(keeps ? from[shape.size()] : length == -1 ? 1 : length);
  }
  const std::size_t count = element_count(from);
  if (std::ranges::count(lengths, -1) == 1) {
    const std::size_t rest =
        std::max<std::size_t>(1, count / std::max<std::size_t>(1, element_count(shape)));
    shape[std::ranges::find(lengths, -1) - lengths.begin()] = rest;
  }
  if (element_count(shape) != count) fail_misfit(from, shape);
  return shape;
}

}  // namespace hullproof::tracing
