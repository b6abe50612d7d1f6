#include "hullproof/jobs/file_layers.hpp"

#include <algorithm>

namespace hullproof {
namespace {

/// The last node that the step's node of the file has made.
std::size_t file_output(const StoredGraph& stored, const NonlinearStep& step) {
  const Graph& graph = stored.graph();
  std::size_t v = step.output;
  if (!step.is_layer || !stored.tensors || !graph.is_enclosed(v)) return v;
  while (v < graph.last() && graph[v + 1].name == step.name && graph[v + 1].as<Affine>() != nullptr)
    ++v;
  return v;
}

}  // namespace

SharedNetwork with_file_layers(SharedNetwork stored) {
  const Graph& graph = stored->graph();
  std::vector<NonlinearStep> steps = stored->stepped().steps;
  bool has_changed = false;
  for (NonlinearStep& step : steps) {
    const std::size_t output = file_output(*stored, step);
    if (output == step.output) continue;
    // The source of a product is wider than its result, which must not make it a pool.
    if (graph[step.output].as<Product>() != nullptr) step.source = step.output;
    step.output = output;
    step.slope.reset();
    has_changed = true;
  }
  if (!has_changed) return stored;
  return std::make_shared<const StoredGraph>(SteppedGraph{graph, std::move(steps)}, false, *stored);
}

bool ends_early(const StoredGraph& stored, const std::string& layer) {
  return std::ranges::any_of(stored.stepped().steps, [&](const NonlinearStep& step) {
    return step.name == layer && file_output(stored, step) != step.output;
  });
}

}  // namespace hullproof
