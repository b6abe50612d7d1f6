// Only the inputs that the first unit reads are varied: all of them before a dense layer, and a
// corner of the image before a convolution. The units that they reach form a small dense layer,
// whose collisions are tried on the whole graph.
#include "hullproof/distances/audit/graph_collision.hpp"

#include <map>

#include "hullproof/distances/audit/collision.hpp"

namespace hullproof {
namespace {

/// The searches are cubic in the layer's shorter side, and take seconds at this size.
constexpr std::size_t most_patch_weights = 1'000'000;

struct Patch {
  /// For each input that is varied, its place among the layer's inputs.
  std::map<std::size_t, std::size_t> places;
  Layer layer;
};

Patch first_patch(const Graph& graph) {
  const auto* node = graph[1].as<Affine>();
  const bool affine = !graph[1].operands().empty();
  const LinearMap map =
      affine ? node->operands[0].map : LinearMap::scaled_identity(graph.inputs(), 1);
  Patch patch;
  // A stride or a slice may leave an input unread, and then that one alone will do.
  std::vector<bool> read(map.columns());
  for (std::size_t i = 0; i < map.rows(); ++i)
    map.for_row(i, [&](std::size_t j, std::size_t) { read[j] = true; });
  if (const auto unread = std::find(read.begin(), read.end(), false); unread != read.end()) {
    patch.places[unread - read.begin()];
  } else {
    map.for_row(0, [&](std::size_t j, std::size_t) { patch.places[j]; });
  }
  for (auto& [input, place] : patch.places) place = patch.layer.inputs++;
  std::vector<bool> varied(map.columns());
  for (const auto& [input, place] : patch.places) varied[input] = true;
  for (std::size_t i = 0; i < map.rows(); ++i) {
    std::map<std::size_t, Rational> weights;
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      if (varied[j] && !map.weights().is_zero(k)) weights[patch.places[j]] = map.weights()[k];
    });
    if (weights.empty()) continue;
    Unit& unit = patch.layer.units.emplace_back(Unit{{}, affine ? node->bias[i] : 0});
    for (const auto& [place, weight] : weights) unit.terms.push_back({place, weight});
    if (patch.layer.units.size() * patch.layer.inputs > most_patch_weights) return {};
  }
  return patch;
}

}  // namespace

std::optional<InputPair> graph_collision(const Graph& graph, std::size_t node,
                                         const Budget& budget) {
  if (budget.exhausted()) return std::nullopt;
  const Patch patch = first_patch(graph);
  if (patch.places.empty()) return std::nullopt;
  const auto on_graph = [&](const std::optional<InputPair>& found) -> std::optional<InputPair> {
    if (!found) return std::nullopt;
    InputPair pair{Vector(graph.inputs()), Vector(graph.inputs())};
    for (const auto& [input, place] : patch.places) {
      pair.first[input] = found->first[place];
      pair.second[input] = found->second[place];
    }
    const Coordinates both(std::vector<Vector>{pair.first, pair.second});
    for (const std::size_t v : {node, graph.last()}) {
      const Coordinates images = evaluate(graph, both, v, budget);
      if (images.numerators(0) != images.numerators(1)) return std::nullopt;
    }
    return pair;
  };
  try {
    const Layer& layer = patch.layer;
    if (auto pair = on_graph(kernel_collision(layer.units, layer.inputs, budget))) return pair;
    return layer.units.empty() ? std::nullopt : on_graph(rectifier_collision(layer, budget));
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
}

}  // namespace hullproof
