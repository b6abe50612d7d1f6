// What the last few nodes before a node show of its values, at every input.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof::tracing {

/// factor · t + offset for each value t of the node `base`. Without one, all values are `offset`.
struct Line {
  std::optional<std::size_t> base;
  Rational factor = 1;
  Rational offset = 0;
};
/// At worst, the node is its own base.
Line line_of(const Graph& graph, std::size_t node);

/// The node's only operand, if it does nothing but reorder that.
std::optional<Operand> reordering(const Node& node);

/// The node itself, or an earlier one that is never negative and of which it is the Relu or the
/// Abs.
std::size_t before_idle_rectifiers(const Graph& graph, std::size_t node);

// For these two, false proves nothing.
bool is_never_negative(const Graph& graph, std::size_t node);
bool is_always_whole(const Graph& graph, std::size_t node);

}  // namespace hullproof::tracing
