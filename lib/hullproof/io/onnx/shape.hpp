// The index arithmetic of tensors, whose last axis varies fastest.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "hullproof/io/networks/network_limits.hpp"

namespace hullproof::tracing {

using Shape = std::vector<std::size_t>;
using Integers = std::vector<std::int64_t>;

/// A tensor made of another's elements.
struct Selection {
  Shape shape;
  /// For each element, its position in the other tensor.
  std::vector<std::size_t> sources;
};

/// For each result of a pool, a reduction or a sum of products, the positions that it reads.
using Groups = std::vector<std::vector<std::size_t>>;

/// A tensor's elements, grouped by their indices on the axes that are not reduced.
struct Reduction {
  /// With the length 1 on each reduced axis.
  Shape shape;
  Groups groups;
};

/// All of these throw InputError for shapes that do not fit, or are past the limit.
std::size_t element_count(const Shape& shape, std::size_t most = max_weights);
std::string shape_text(const Shape& shape);
/// An axis that may count from the end.
std::size_t axis_index(std::int64_t axis, std::size_t rank);
/// The different axes of a list, which may count from the end.
std::set<std::size_t> axis_set(const Integers& axes, std::size_t rank);
/// From `first` up to `end`.
std::set<std::size_t> axis_range(std::size_t first, std::size_t end);
Shape strides_of(const Shape& shape);
/// A step along an axis of `shape` moves by its stride.
Selection strided(const Shape& shape, const Shape& strides);
Reduction reduction_over(const Shape& shape, const std::set<std::size_t>& axes);

/// By NumPy's rules.
Shape broadcast_shape(const Shape& left, const Shape& right);
Selection broadcast_to(const Shape& from, const Shape& to);
Selection transposition(const Shape& from, const Integers& order);
/// Positions run through the parts one after another.
Selection concatenation(const std::vector<Shape>& parts, std::int64_t axis);
/// Keeps the listed indices of one axis. An index of −1 gives the position after the last element.
Selection along_axis(const Shape& from, std::size_t axis, const Integers& indices);
/// ONNX's Reshape: 0 keeps a length, and -1 takes what is left.
Shape reshaped(const Shape& from, const Integers& lengths);
[[noreturn]] void fail_misfit(const Shape& left, const Shape& right);

}  // namespace hullproof::tracing
