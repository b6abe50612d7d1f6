#include "hullproof/io/networks/stored_graph.hpp"

#include <fmt/format.h>

#include <utility>

#include "hullproof/floats/fusion.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Whether a last linear layer only hands on its inputs.
bool passes_through(const Layer& layer) {
  for (std::size_t j = 0; j < layer.units.size(); ++j) {
    if (layer.units[j] != Unit{{{j, 1}}}) return false;
  }
  return layer.units.size() == layer.inputs && layer.doubt == 0;
}

Network plainest(Network network) {
  std::vector<Layer>& layers = network.layers;
  if (layers.size() > 1 && passes_through(layers.back())) layers.pop_back();
  for (Layer& layer : layers) layer = bidirectional_if_halved(std::move(layer));
  return network;
}

/// least + max(0, x − least) − max(0, x − most), which no run rounds.
Graph clipping_to(const Box& box) {
  const std::size_t n = box.least.size();
  Graph graph(n);
  std::vector<Unit> twice(2 * n);
  std::vector<Unit> differences(n);
  Vector ends(2 * n);
  for (std::size_t j = 0; j < n; ++j) {
    twice[j].terms = twice[n + j].terms = {{j, 1}};
    ends[j] = -box.least[j];
    ends[n + j] = -box.most[j];
    differences[j].terms = {{j, 1}, {n + j, -1}};
  }
  graph.add_rectifier(graph.add_affine({{0, {twice, n}}}, std::move(ends), 0, "clipping"),
                      "clipping");
  graph.add_affine({{graph.last(), {differences, 2 * n}}}, box.least, 0, "clipping");
  return graph;
}

/// Whether the graph is already that of its chain, so that it need not be made again.
bool is_graph_of(const Graph& graph, const Network& chain) {
  std::size_t node = 1;
  for (const Layer& layer : chain.layers) {
    if (node == graph.size() || graph[node++].kind != Node::Kind::affine) return false;
    if (layer.activation == Activation::linear) continue;
    if (layer.activation != Activation::relu || node == graph.size()) return false;
    if (graph[node++].kind != Node::Kind::rectifier) return false;
  }
  return node == graph.size();
}

}  // namespace

StoredGraph stored_graph(const Graph& program, std::size_t output,
                         std::vector<NonlinearStep> steps) {
  SteppedGraph read = without_unread_nodes({program, std::move(steps)}, output);
  if (output == 0) {  // A certificate's graph has a node besides the input.
    read.graph.add_affine({{0, LinearMap::scaled_identity(program.inputs(), 1)}},
                          Vector(program.inputs()), 0);
  }
  const bool layered = is_layered(read);
  SteppedGraph plain = folded(read, layered ? Merging::always : Merging::if_cheaper);
  std::optional<Network> chain = layered ? chain_of(plain) : std::nullopt;
  StoredGraph stored{.graph = std::move(plain.graph),
                     .program = with_fusion(read),
                     .input_shape = {program.inputs()},
                     .steps = read.steps};
  for (const NonlinearStep& step : plain.steps) stored.layers.push_back({step.name, step.output});
  if (!chain) return stored;
  stored.chain = plainest(std::move(*chain));
  if (is_graph_of(stored.graph, *stored.chain)) return stored;
  // A layer may have several steps, as on both signs of a value. All of them name it.
  const std::vector<std::size_t> depths = depths_of(read);
  std::vector<std::size_t> ends;
  stored.graph = graph_of(*stored.chain, &ends);
  stored.layers.clear();
  for (const NonlinearStep& step : read.steps) {
    const std::size_t layer = depths[step.source];
    if (layer == stored.layers.size()) {
      stored.layers.push_back({step.name, ends[layer]});
    } else {
      stored.layers[layer].name += " and " + step.name;
    }
  }
  return stored;
}

StoredGraph stored_graph(Network network, std::vector<std::string> class_names) {
  std::vector<std::size_t> ends;
  const Graph graph = graph_of(network, &ends);
  std::vector<NamedLayer> layers;
  for (std::size_t k = 0; k < ends.size(); ++k) {
    if (network.layers[k].activation == Activation::linear) continue;
    layers.push_back({graph[ends[k]].name, ends[k]});
  }
  return {.graph = graph,
          .program = graph,
          .chain = std::move(network),
          .layers = std::move(layers),
          .class_names = std::move(class_names),
          .input_shape = {graph.inputs()}};
}

StoredGraph stored_graph(const Graph& graph) {
  StoredGraph stored{.graph = graph, .program = graph, .input_shape = {graph.inputs()}};
  for (std::size_t v = 1; v < graph.size(); ++v) {
    if (graph[v].kind != Node::Kind::rectifier) continue;
    stored.layers.push_back({fmt::format("node {}", v), v});
  }
  return stored;
}

StoredGraph with_clipping(const StoredGraph& stored) {
  const Graph clipping = clipping_to(stored.input_box.value());
  StoredGraph clipped = stored;
  clipped.graph = followed_by(clipping, stored.graph);
  clipped.program = followed_by(clipping, stored.program);
  clipped.chain.reset();
  clipped.input_box.reset();
  for (NamedLayer& layer : clipped.layers) layer.node += clipping.last();
  for (NonlinearStep& step : clipped.steps) {
    for (std::size_t* node : {&step.source, &step.first, &step.output}) *node += clipping.last();
  }
  return clipped;
}

StoredGraph step_by_step(const StoredGraph& stored) {
  StoredGraph plain = stored;
  plain.graph = stored.program;
  plain.chain.reset();
  plain.layers.clear();
  for (const NonlinearStep& step : stored.steps) plain.layers.push_back({step.name, step.output});
  return plain;
}

const Network& StoredGraph::network() const {
  if (chain) return *chain;
  throw InputError(
      "this needs a chain of dense layers, and the network has a convolution, a pool, a residual "
      "connection or activations other than one Relu or LeakyRelu a layer");
}

}  // namespace hullproof
