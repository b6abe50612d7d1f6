// What a graph does to distances, for all real inputs. Nothing here is about float execution.
#pragma once

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/distances/audit/map_norm.hpp"
#include "hullproof/distances/audit/rectified_block.hpp"

namespace hullproof {

struct NodeAudit {
  /// ‖Δz‖ ≤ stretch · ‖Δx‖ from the network's input to this node.
  Rational stretch = 1;
  /// One for each operand.
  std::vector<MapNorm> norms = {};
  /// Only where it beats the sum over the operands.
  std::optional<RectifiedBlock> block = {};
};

struct GraphAudit {
  /// One for each node of the graph.
  std::vector<NodeAudit> nodes;
  std::optional<InputPair> steepest = {};
  /// The node of the last hidden layer, or the output if there is none.
  std::size_t hidden = 0;
  /// Two inputs with the same values at `hidden` and at the output.
  std::optional<InputPair> collision = {};
};

/// A budget that ends makes the bounds weaker, but there always is an upper one.
GraphAudit audit_graph(const Graph& graph, std::size_t hidden, const Budget& budget = {});

/// The operands that hold weights, as node and index. The others only move, add or compare values.
std::vector<std::pair<std::size_t, std::size_t>> weighted_operands(const Graph& graph,
                                                                   const GraphAudit& audit);

}  // namespace hullproof
