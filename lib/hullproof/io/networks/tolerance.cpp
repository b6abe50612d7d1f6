#include "hullproof/io/networks/tolerance.hpp"

namespace hullproof {

/// The error of v + 1 is a share of |v| + 1, and taking the 1 off again is exact.
std::size_t add_tolerance(Graph& graph, std::size_t node, std::size_t ulps) {
  const std::size_t width = graph[node].width;
  const std::string name = graph[node].name;
  const LinearMap same = LinearMap::scaled_identity(width, 1);
  constexpr auto formula = Affine::Formula::unknown;
  const std::size_t raised = graph.add({Affine{{{node, same}}, Vector(width, 1), ulps, formula}, name});
  return graph.add({Affine{{{raised, same}}, Vector(width, -1), 0, formula}, name});
}

}  // namespace hullproof
