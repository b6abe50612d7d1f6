#include "hullproof/model/whole_layers.hpp"

#include <algorithm>
#include <map>

#include "hullproof/model/blocks.hpp"
#include "hullproof/model/layering.hpp"

namespace hullproof {
namespace {

/// An affine node as `signs` times `half`.
struct Halved {
  Affine half;
  LinearMap signs;
};

/// The first weights of opposite filters cancel, which few other maps' do.
bool may_have_opposites(const LinearMap& map) {
  Integer sum = 0;
  for (std::size_t f = 0; f < map.filters(); ++f) {
    if (map.filter_start(f) < map.filter_start(f + 1))
      sum += map.weights().numerator(map.filter_start(f));
  }
  return sum == 0 && map.filters() % 2 == 0;
}

/// A filter's weights, and then the biases of its values.
Vector numbers_of_filter(const Affine& node, std::size_t filter) {
  const LinearMap& map = node.operands[0].map;
  Vector numbers;
  for (std::size_t k = map.filter_start(filter); k < map.filter_start(filter + 1); ++k)
    numbers.push_back(map.weights()[k]);
  const std::size_t area = map.rows() / map.filters();
  for (std::size_t i = 0; i < area; ++i) numbers.push_back(node.bias[filter * area + i]);
  return numbers;
}

std::optional<Halved> halved(const Affine& node) {
  if (node.operands.size() != 1 || node.doubt != 0) return std::nullopt;
  const auto& [source, map] = node.operands[0];
  std::optional<Convolution> shape = map.convolution();
  if (!(shape ? shape->groups == 1 : map.is_dense()) || !may_have_opposites(map))
    return std::nullopt;
  const std::size_t area = map.rows() / map.filters();
  // By the numbers of the partner that it still lacks, the place of a filter in the half.
  std::multimap<Vector, std::size_t> single;
  Vector weights;
  Vector bias;
  SparseRows signs;
  for (std::size_t f = 0; f < map.filters(); ++f) {
    Vector numbers = numbers_of_filter(node, f);
    const auto partner = single.extract(numbers);
    const std::size_t place = partner ? partner.mapped() : bias.size() / area;
    for (std::size_t i = 0; i < area; ++i) {
      signs.add(place * area + i, partner ? -1 : 1);
      signs.end_row();
    }
    if (partner) continue;
    if (2 * place == map.filters()) return std::nullopt;
    weights.insert(weights.end(), numbers.begin(), numbers.end() - area);
    bias.insert(bias.end(), numbers.end() - area, numbers.end());
    for (Rational& number : numbers) number = -number;
    single.emplace(std::move(numbers), place);
  }
  if (shape) shape->output_channels /= 2;
  const std::size_t width = bias.size();
  const LinearMap half =
      shape ? LinearMap(*shape, weights) : LinearMap(width, map.columns(), weights);
  return Halved{{{{source, half}}, std::move(bias)}, {std::move(signs), width, 1}};
}

SteppedGraph with_opposites_halved(const SteppedGraph& stepped) {
  const Graph& graph = stepped.graph;
  std::vector<bool> is_rectified(graph.size());
  for (const NonlinearStep& step : stepped.steps)
    is_rectified[step.source] = step.slope && step.first == step.source + 1;
  const std::vector<bool> in_step = nodes_of_steps(stepped);
  SteppedGraph result{Graph(graph.inputs()), stepped.steps};
  std::vector<std::size_t> place(graph.size());
  std::vector<bool> is_halved(graph.size());
  for (std::size_t v = 1; v < graph.size(); ++v) {
    Node node = graph[v].renumbered(place);
    const auto* sum = is_rectified[v] && !in_step[v] ? node.as<Affine>() : nullptr;
    if (std::optional<Halved> parts = sum != nullptr ? halved(*sum) : std::nullopt) {
      const std::size_t half = result.graph.add({std::move(parts->half), node.name});
      node.operation = Affine{{{half, parts->signs}}, Vector(node.width)};
      is_halved[v] = true;
    }
    place[v] = result.graph.add(std::move(node));
  }
  for (NonlinearStep& step : result.steps) {
    // The node of signs joins the step, and so is not folded back.
    const bool has_signs = is_halved[step.source] && step.first == step.source + 1;
    step.first = place[has_signs ? step.source : step.first];
    step.source = place[step.source];
    step.output = place[step.output];
  }
  return result;
}

/// It only moves, adds or halves values, where a small dense layer would have weights of its own.
bool is_glue(const Node& node) {
  return std::ranges::all_of(node.operands(), [](const Operand& operand) {
    return operand.map.weights().bits() <= 3 && operand.map.weights().denominator() <= 4;
  });
}

void add_joins(SteppedGraph& stepped) {
  const Graph& graph = stepped.graph;
  std::vector<NonlinearStep>& steps = stepped.steps;
  std::vector<bool> is_inside = nodes_of_steps(stepped);
  for (std::size_t v = graph.last(); v > 0; --v) {
    if (is_inside[v] || graph[v].operands().size() < 2) continue;
    const std::vector<Block> blocks = blocks_ending_at(graph, v);
    if (blocks.empty() || !blocks[0].has_maximum || !blocks[0].mixes) continue;
    const std::vector<std::size_t>& nodes = blocks[0].nodes;
    if (!std::ranges::all_of(nodes, [&](std::size_t u) { return is_glue(graph[u]); })) continue;
    for (const std::size_t u : nodes) is_inside[u] = true;
    NonlinearStep join{graph[v].name, v, v, std::nullopt};
    for (NonlinearStep& step : steps) {
      if (std::ranges::count(nodes, step.output) == 0) continue;
      step.is_layer = false;
      join.source = step.output;
    }
    steps.insert(std::ranges::upper_bound(steps, v, {}, &NonlinearStep::output), std::move(join));
  }
}

}  // namespace

SteppedGraph with_whole_layers(const SteppedGraph& stepped) {
  if (is_layered(stepped)) return stepped;
  SteppedGraph whole = with_opposites_halved(stepped);
  add_joins(whole);
  return whole;
}

}  // namespace hullproof
