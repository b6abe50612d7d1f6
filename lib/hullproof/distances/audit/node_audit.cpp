// Each operand gets a bound on its norm. From the input on, a node then stretches distances by at
// most the sum of its operands' norms times the stretches of the nodes that they read. Where
// that loses, as in MaxMin, a proof spans several nodes.
#include "hullproof/distances/audit/node_audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/distances/audit/pooled_lengths.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The checker's limit on work, which grows with the certificate's bytes (docs/certificate.md).
double steps_of_checker(const Graph& graph) {
  double bytes = 0;
  for (const Node& node : graph.nodes()) {
    for (const Operand& operand : node.operands()) {
      const Weights& weights = operand.map.weights();
      for (std::size_t k = 0; k < weights.size(); ++k)
        bytes += 0.3 * bit_length(weights.numerator(k));
    }
  }
  return 0x1p34 + 0x1p14 * bytes;
}

/// The convolutions have equal shares of half the limit.
double steps_for_a_kernel(const Graph& graph, double limit) {
  std::size_t kernels = 0;
  for (const Node& node : graph.nodes()) {
    for (const Operand& operand : node.operands()) {
      const std::optional<Convolution>& shape = operand.map.convolution();
      if (shape && shape->taps() > 1) ++kernels;
    }
  }
  return limit / 2 / std::max<std::size_t>(kernels, 1);
}

constexpr double share_for_products = 0.18;

/// Products of many bounds would grow long, so all but short fractions are rounded up.
Rational short_stretch(const Rational& value) {
  const bool is_short = bit_length(value.get_num()) + bit_length(value.get_den()) <= 40;
  return is_short ? value : decimal_towards(Towards::above, value, 10);
}

/// The nearest block in which values branch, unless that holds two activations one after the other.
std::optional<Block> activation_ending_at(const Graph& graph, std::size_t v) {
  const auto is_maximum = [&](std::size_t u) { return graph[u].as<Maximum>() != nullptr; };
  std::ptrdiff_t maxima = 0;
  for (Block& block : blocks_ending_at(graph, v)) {
    const std::ptrdiff_t count = std::ranges::count_if(block.nodes, is_maximum);
    if (maxima > 0 && count > maxima) break;
    maxima = count;
    if (block.has_maximum && block.branches)
      return block.mixes ? std::optional(std::move(block)) : std::nullopt;
  }
  return std::nullopt;
}

/// The sum of the squared entries of a convolution's matrix, as if it had no border.
Rational squared_weights(const LinearMap& map) {
  const Convolution shape = map.convolution().value_or(Convolution{});
  const Weights& weights = map.weights();
  Integer sum = 0;
  for (std::size_t k = 0; k < weights.size(); ++k)
    weights.add_multiple(sum, k, weights.numerator(k));
  return fraction(sum * (shape.transposed ? shape.input_area() : shape.output_area()),
                  weights.denominator() * weights.denominator());
}

/// Works out the stretches from the input on, once the norms are known.
class StretchPass {
 public:
  StretchPass(const Graph& graph, std::vector<NodeAudit>& nodes, double steps, const Budget& budget)
      : graph_(graph), nodes_(nodes), steps_(steps), budget_(budget), is_inner_(graph.size()) {}

  void run() {
    for (std::size_t v = graph_.last(); v > 0; --v) unless_late([&] { find_pieces(v); });
    for (std::size_t v = 1; v < graph_.size(); ++v) {
      by_sources(v);
      NodeAudit& own = nodes_[v];
      if (own.pieces && !improves(v, own.pieces->from, own.pieces->factor)) own.pieces.reset();
      const std::optional<PooledLengths> lengths = pooled_lengths(graph_, v);
      if (lengths) improves(v, lengths->from, lengths->factor);
      if (own.unbounded_at) continue;
      unless_late([&] { graph_[v].operands().size() == 1 ? by_product(v) : by_block(v); });
    }
  }

 private:
  template <class Search>
  void unless_late(const Search& search) const try {
    if (!budget_.exhausted()) search();
  } catch (const OutOfTime&) {
    return;
  }

  void find_pieces(std::size_t v) {
    const std::optional<Block> block =
        is_inner_[v] ? std::nullopt : activation_ending_at(graph_, v);
    if (!block) return;
    nodes_[v].pieces = most_across(graph_, *block, budget_);
    if (!nodes_[v].pieces) return;
    for (const std::size_t u : block->nodes) is_inner_[u] = true;
    // A block can take in a small dense layer, whose norm is the better bound.
    for (const Block& nearer : blocks_ending_at(graph_, v)) is_inner_[nearer.base] = false;
  }

  void by_sources(std::size_t v) {
    const Node& node = graph_[v];
    NodeAudit& own = nodes_[v];
    for (const std::size_t source : node.sources()) {
      if (!own.unbounded_at) own.unbounded_at = nodes_[source].unbounded_at;
    }
    if (own.unbounded_at) return;
    if (const auto* operation = node.as<Nonlinear>()) {
      const std::optional<Rational> square = operation->squared_stretch();
      if (!square) own.unbounded_at = v;
      const Rational factor = root_towards(Towards::above, square.value_or(1), 10);
      own.stretch = nodes_[operation->source].stretch;
      if (factor != 1) own.stretch = short_stretch(factor * own.stretch);
      return;
    }
    Rational sum = 0;
    for (std::size_t k = 0; k < own.norms.size(); ++k)
      sum += own.norms[k].bound * nodes_[node.operands()[k].node].stretch;
    own.stretch = short_stretch(sum);
  }

  /// Takes the bound with this square, if it is better.
  bool improves(std::size_t v, const Rational& square) {
    NodeAudit& own = nodes_[v];
    const Rational stretch = short_stretch(root_towards(Towards::above, square, 10));
    if (!own.unbounded_at && stretch >= own.stretch) return false;
    own.stretch = stretch;
    own.unbounded_at.reset();
    return true;
  }
  bool improves(std::size_t v, std::size_t from, const Rational& factor) {
    const NodeAudit& before = nodes_[from];
    return !before.unbounded_at && improves(v, factor * before.stretch * before.stretch);
  }

  void by_block(std::size_t v) {
    std::optional<RectifiedBlock> block = rectified_block(graph_, v);
    if (!block) return;
    Rational squares = 0;
    for (const std::size_t base : block->bases)
      squares += nodes_[base].stretch * nodes_[base].stretch;
    if (!improves(v, block->factor * squares)) return;
    nodes_[v].block = std::move(block);
    nodes_[v].pieces.reset();
  }

  /// Only a convolution that is nearly orthogonal gains: its norm is then near the mean of its
  /// singular values. Without this it pays for circular padding, and for more outputs than inputs.
  void by_product(std::size_t v) {
    const LinearMap& map = graph_[v].operands()[0].map;
    if (!map.convolution()) return;
    const MapProduct product(graph_, v);
    const Rational& before = nodes_[product.from()].stretch;
    if (before == 0 || v - product.from() > longest_block) return;
    const Rational known = nodes_[v].stretch * nodes_[v].stretch / (before * before);
    const Rational mean = squared_weights(map) / std::min(product.rows(), product.columns());
    const Rational& norm = nodes_[v].norms[0].bound;
    if (2 * norm * norm > 3 * mean || known <= fraction(100'001, 100'000) * mean) return;
    std::optional<LinearProof> proof = product.most(steps_, budget_);
    if (proof && improves(v, proof->from, proof->factor)) nodes_[v].linear = std::move(proof);
  }

  const Graph& graph_;
  std::vector<NodeAudit>& nodes_;
  double steps_;
  const Budget& budget_;
  /// On one of several ways through a block whose end has a bound by its pieces.
  std::vector<bool> is_inner_;
};

/// Each row adds or subtracts at most two values.
bool only_moves(const LinearMap& map) {
  return !map.convolution() && map.longest_row() <= 2 && map.weights().denominator() == 1 &&
         map.weights().bits() <= 1;
}

}  // namespace

double steps_for_products(const Graph& graph) {
  return share_for_products * steps_of_checker(graph);
}

std::vector<NodeAudit> audit_nodes(const Graph& graph, const Budget& budget) {
  std::vector<NodeAudit> nodes(graph.size());
  std::vector<std::pair<std::size_t, std::size_t>> operands;
  for (std::size_t v = 1; v < graph.size(); ++v) {
    nodes[v].norms.resize(graph[v].operands().size());
    for (std::size_t k = 0; k < nodes[v].norms.size(); ++k) operands.emplace_back(v, k);
  }
  // Under a time limit this leaves some time for the searches that follow.
  const Budget for_norms = budget.share(0.7);
  const double limit = steps_of_checker(graph);
  const double steps = steps_for_a_kernel(graph, limit);
  parallel_for(operands.size(), [&](std::size_t place) {
    const auto [v, k] = operands[place];
    budget.progress(fmt::format("bounding map {} of {}", place + 1, operands.size()));
    nodes[v].norms[k] = bound_norm(graph[v].operands()[k].map, steps, for_norms);
  });
  StretchPass(graph, nodes, share_for_products * limit, budget).run();
  return nodes;
}

std::vector<std::pair<std::size_t, std::size_t>> weighted_operands(
    const Graph& graph, std::span<const NodeAudit> nodes) {
  std::vector<std::pair<std::size_t, std::size_t>> operands;
  for (std::size_t v = 1; v < nodes.size(); ++v) {
    for (std::size_t k = 0; k < nodes[v].norms.size() && !nodes[v].block; ++k) {
      if (!only_moves(graph[v].operands()[k].map)) operands.emplace_back(v, k);
    }
  }
  return operands;
}

}  // namespace hullproof
