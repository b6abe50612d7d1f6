#include "hullproof/model/folding.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/model/chain.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/layering.hpp"
#include "hullproof/model/map_algebra.hpp"

namespace hullproof {
namespace {

/// No merge on the way to a chain makes a larger matrix.
constexpr std::size_t max_merged_products = 100'000'000;

/// The nodes on which `output` depends, numbered anew.
SteppedGraph gathered(const std::vector<Node>& nodes, const std::vector<NonlinearStep>& steps,
                      std::size_t output) {
  std::vector<bool> read(nodes.size());
  read[output] = true;
  for (std::size_t v = output; v > 0; --v) {
    for (const std::size_t u : nodes[v].sources()) read[u] = read[u] || read[v];
  }
  SteppedGraph result{Graph(nodes[0].width), {}};
  std::vector<std::size_t> place(nodes.size());
  for (std::size_t v = 1; v <= output; ++v) {
    if (read[v]) place[v] = result.graph.add(nodes[v].renumbered(place));
  }
  for (NonlinearStep step : steps) {
    if (!read[step.output]) continue;
    for (std::size_t* node : {&step.source, &step.output, &step.first}) *node = place[*node];
    result.steps.push_back(std::move(step));
  }
  return result;
}

void add_operand(std::vector<Operand>& operands, Operand operand) {
  for (Operand& other : operands) {
    if (other.node != operand.node || other.map.convolution() || operand.map.convolution())
      continue;
    other.map = sum_of(other.map, operand.map);
    return;
  }
  operands.push_back(std::move(operand));
}

/// Adds map · inner to `node`, unless that takes more than `products`.
bool merge_into(Affine& node, const LinearMap& map, const Affine& inner, std::size_t products) {
  std::vector<Operand> merged;
  for (const Operand& operand : inner.operands) {
    std::optional<LinearMap> product = product_of(map, operand.map, products);
    if (!product) return false;
    products -= std::min(products, product->products());
    merged.push_back({operand.node, std::move(*product)});
  }
  for (Operand& operand : merged) add_operand(node.operands, std::move(operand));
  add_image(map, inner.bias, node.bias.edit());
  node.doubt = merged_doubt(node.doubt, map, inner);
  return true;
}

/// Unless `always`, only where the merged node has no more products.
SteppedGraph merged(const SteppedGraph& stepped, bool always) {
  std::vector<Node> nodes = stepped.graph.nodes();
  const std::vector<bool> fixed = nodes_of_steps(stepped);
  std::vector<std::size_t> readers(nodes.size());
  for (const Node& node : nodes) {
    for (const std::size_t u : node.sources()) ++readers[u];
  }
  for (std::size_t v = 1; v < nodes.size(); ++v) {
    auto* node = std::get_if<Affine>(&nodes[v].operation);
    if (node == nullptr) continue;
    node->roundings.reset();
    node->formula = fixed[v] ? Affine::Formula::unknown : Affine::Formula::in_order;
    if (fixed[v]) continue;
    for (const auto& [u, stored] : std::exchange(node->operands, {})) {
      const LinearMap map = as_matrix_if_small(stored);
      const auto* inner = nodes[u].as<Affine>();
      std::size_t products = always ? max_merged_products : map.products();
      // The products of a node that has no other reader are saved.
      for (const Operand& operand : nodes[u].operands())
        products += readers[u] == 1 ? operand.map.products() : 0;
      if (inner == nullptr || fixed[u] || !merge_into(*node, map, *inner, products)) {
        add_operand(node->operands, {u, map});
      } else if (--readers[u] == 0) {
        nodes[u] = {};
      }
    }
  }
  return gathered(nodes, stepped.steps, stepped.graph.last());
}

}  // namespace

std::vector<bool> nodes_of_steps(const SteppedGraph& stepped) {
  std::vector<bool> inside(stepped.graph.size());
  for (const NonlinearStep& step : stepped.steps) {
    std::fill(inside.begin() + step.first, inside.begin() + step.output + 1, true);
  }
  return inside;
}

SteppedGraph without_unread_nodes(const SteppedGraph& stepped, std::size_t output) {
  return gathered(stepped.graph.nodes(), stepped.steps, output);
}

std::vector<NamedLayer> LayeredGraph::stages(bool with_pools) const {
  std::vector<NamedLayer> all;
  for (const ChainLayer& layer : chain_layers(graph))
    all.push_back({graph[layer.end].name, layer.end});
  if (!all.empty()) return all;
  for (const NamedLayer& layer : layers) {
    if (with_pools || !layer.is_pool) all.push_back(layer);
  }
  if (all.empty() || all.back().node != graph.last()) all.push_back({"output", graph.last()});
  return all;
}

LayeredGraph layered(SteppedGraph stepped) {
  LayeredGraph result{std::move(stepped.graph), {}};
  for (const NonlinearStep& step : stepped.steps) {
    const Node& output = result.graph[step.output];
    // The source of a product holds both of its factors.
    const bool narrows =
        output.width < result.graph[step.source].width && output.as<Product>() == nullptr;
    if (step.is_layer) result.layers.push_back({step.name, step.output, narrows});
  }
  return result;
}

LayeredGraph folded(const SteppedGraph& stepped) {
  if (!is_layered(stepped)) return layered(merged(stepped, false));
  SteppedGraph plain = merged(stepped, true);
  std::optional<LayeredGraph> chain = regrouped(plain);
  return chain ? std::move(*chain) : layered(std::move(plain));
}

}  // namespace hullproof
