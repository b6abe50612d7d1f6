#include "hullproof/io/networks/tolerance.hpp"

namespace hullproof {

/// The error of v + 1 is a share of |v| + 1, and taking the 1 off again is exact.
std::size_t add_tolerance(Graph& graph, std::size_t node, std::size_t ulps) {
  const std::size_t width = graph[node].width;
  const std::string name = graph[node].name;
  const LinearMap same = LinearMap::scaled_identity(width, 1);
  constexpr auto formula = Affine::Formula::unknown;
  const std::size_t raised =
      graph.add({Affine{{{node, same}}, Vector(width, 1), ulps, formula}, name});
  return graph.add({Affine{{{raised, same}}, Vector(width, -1), 0, formula}, name});
}

StoredGraph with_tolerances(const StoredGraph& stored, std::size_t ulps) {
  const Graph& graph = stored.graph();
  SteppedGraph stepped{Graph(graph.inputs()), stored.stepped().steps};
  std::vector<std::size_t> own(graph.size());
  std::vector<std::size_t> as_run(graph.size());
  for (std::size_t v = 1; v < graph.size(); ++v) {
    as_run[v] = own[v] = stepped.graph.add(graph[v].renumbered(as_run));
    if (graph[v].as<Curve>() != nullptr) as_run[v] = add_tolerance(stepped.graph, own[v], ulps);
  }
  for (NonlinearStep& step : stepped.steps) {
    step.source = as_run[step.source];
    step.first = own[step.first];
    step.output = own[step.output];
  }
  StoredGraph spelled(std::move(stepped), stored.folds(), stored);
  spelled.spells_runs = true;
  spelled.reading.ulps = ulps;
  return spelled;
}

}  // namespace hullproof
