#include "hullproof/io/networks/stored_graph.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "hullproof/floats/fusion.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/model/chain.hpp"
#include "hullproof/model/whole_layers.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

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

}  // namespace

struct StoredGraph::Forms {
  SteppedGraph stepped;
  bool folds = true;
  std::once_flag is_folded, is_chained;
  std::optional<LayeredGraph> folded;
  std::optional<Network> chain;
};

StoredGraph::StoredGraph(SteppedGraph stepped, bool folds, FileFacts facts)
    : FileFacts(std::move(facts)), forms_(new Forms{std::move(stepped), folds, {}, {}, {}, {}}) {
  if (input_shape.empty()) input_shape = {inputs()};
}

const SteppedGraph& StoredGraph::stepped() const { return forms_->stepped; }

bool StoredGraph::folds() const { return forms_->folds; }

const LayeredGraph& StoredGraph::folded() const {
  std::call_once(forms_->is_folded, [&] {
    forms_->folded = folds() ? hullproof::folded(with_whole_layers(stepped())) : layered(stepped());
  });
  return forms_->folded.value();
}

const Network& StoredGraph::network() const {
  std::call_once(forms_->is_chained, [&] { forms_->chain = chain_of(folded().graph); });
  if (const std::optional<Network>& chain = forms_->chain) return *chain;
  for (const Node& node : graph().nodes()) {
    if (node.as<EnclosedOperation>() == nullptr) continue;
    throw InputError(fmt::format(
        "this needs a chain of dense layers with Relu or LeakyRelu, and {} has {}",
        node.name.empty() ? "the network" : "the network's layer " + in_quotes(node.name),
        node.as<Curve>() != nullptr       ? "a curve"
        : node.as<Staircase>() != nullptr ? "jumps"
                                          : "a product of two values"));
  }
  throw InputError(
      "this needs a chain of dense layers, and the network has a convolution, a pool, a residual "
      "connection or activations other than one Relu or LeakyRelu a layer");
}

StoredGraph stored_graph(const SteppedGraph& read, std::size_t output, bool folds) {
  SteppedGraph used = without_unread_nodes(read, output);
  const std::size_t n = used.graph.inputs();
  // A certificate's graph has a node besides the input.
  if (output == 0) used.graph.add_affine({{0, LinearMap::scaled_identity(n, 1)}}, Vector(n), 0);
  return {{with_fusion(used), used.steps}, folds};
}

StoredGraph stored_graph(const Network& network, std::vector<std::string> class_names) {
  SteppedGraph stepped{graph_of(network), {}};
  for (const auto& [sum, end, activation, slope] : chain_layers(stepped.graph)) {
    if (end > sum) stepped.steps.push_back({stepped.graph[end].name, sum, end, slope, sum + 1});
  }
  return {std::move(stepped), false, {.class_names = std::move(class_names)}};
}

StoredGraph stored_graph(const Graph& graph) {
  SteppedGraph stepped{graph, {}};
  for (std::size_t v = 1; v < graph.size(); ++v) {
    if (const auto* own = graph[v].as<Nonlinear>())
      stepped.steps.push_back({fmt::format("node {}", v), own->source, v, {}});
  }
  // The rectifier of a leaky layer is not its end.
  for (const ChainLayer& layer : chain_layers(graph)) {
    for (NonlinearStep& step : stepped.steps)
      step.output = step.source == layer.sum ? layer.end : step.output;
  }
  return {std::move(stepped), false};
}

SteppedGraph followed_by(const SteppedGraph& first, const SteppedGraph& second) {
  SteppedGraph both{followed_by(first.graph, second.graph), first.steps};
  for (NonlinearStep step : second.steps) {
    for (std::size_t* node : {&step.source, &step.first, &step.output}) *node += first.graph.last();
    both.steps.push_back(std::move(step));
  }
  return both;
}

StoredGraph with_clipping(const StoredGraph& stored) {
  const Graph nodes = clipping_to(stored.input_box.value());
  const SteppedGraph clipping{nodes, {{"clipping", 0, nodes.last(), {}, 1, false}}};
  StoredGraph clipped(followed_by(clipping, stored.stepped()), stored.folds(), stored);
  clipped.input_box.reset();
  return clipped;
}

}  // namespace hullproof
