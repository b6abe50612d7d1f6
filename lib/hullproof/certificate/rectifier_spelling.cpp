// With s = ±1, the extreme of a and b is a + s · max(0, s · (b − a)). A Max takes its inputs in
// turn, and a pool halves every window in each round. Each node here has the value of the one that
// it replaces, whatever the names and the steps say; they only choose among the spellings.
#include "hullproof/certificate/rectifier_spelling.hpp"

#include <algorithm>
#include <numeric>

#include "hullproof/model/map_algebra.hpp"
#include "hullproof/model/unit_algebra.hpp"

namespace hullproof {
namespace {

bool negates(const Node& node, std::size_t source) {
  const auto* sum = node.as<Affine>();
  return sum != nullptr && sum->roundings == 0U &&
         *sum == Affine{{{source, LinearMap::scaled_identity(node.width, -1)}}, Vector(node.width)};
}

/// Values of an earlier node.
struct Taken {
  std::size_t node;
  std::vector<std::size_t> sources;
};

/// If the node is s times some tensors one after another, and each window takes a value from each.
std::vector<Taken> stacked(const Node& node, const Windows& windows, int sign) {
  const std::size_t n = windows.size();
  const std::size_t count = node.operands().size();
  if (count < 2 || count * n != node.width || windows.members() != node.width) return {};
  std::vector<Taken> parts;
  Affine expected{{}, Vector(node.width)};
  for (const auto& [source, map] : node.operands()) {
    std::vector<std::size_t> all(node.width, SIZE_MAX);
    const std::size_t k = parts.size();
    for (std::size_t i = 0; i < n; ++i) {
      const Unit row = map.unit(k * n + i);
      if (row.terms.empty() || windows.first(i) != i * count || windows[i * count + k] != k * n + i)
        return {};
      all[k * n + i] = row.terms[0].input;
    }
    parts.push_back({source, {all.begin() + k * n, all.begin() + (k + 1) * n}});
    expected.operands.push_back({source, taking(all, map.columns(), sign)});
  }
  const auto& own = std::get<Affine>(node.operation);
  return own == expected && own.roundings == 0U ? parts : std::vector<Taken>();
}

void add_in_turn(Graph& graph, const std::vector<Taken>& parts, int sign) {
  const auto map = [&](const Taken& part, int factor) -> Operand {
    return {part.node, taking(part.sources, graph[part.node].width, factor)};
  };
  Taken best = parts[0];
  const std::size_t n = best.sources.size();
  for (const Taken& part : std::span(parts).subspan(1)) {
    const std::size_t excess =
        graph.add_rectifier(graph.add_affine({map(best, -sign), map(part, sign)}, Vector(n), 0));
    best.node = graph.add_affine({map(best, 1), {excess, LinearMap::scaled_identity(n, sign)}},
                                 Vector(n), 0);
    std::iota(best.sources.begin(), best.sources.end(), 0);
  }
}

void add_in_rounds(Graph& graph, std::size_t values, const Windows& read, int sign) {
  std::vector<std::vector<std::size_t>> windows(read.size());
  for (std::size_t m = 0; m < read.members(); ++m) windows[read.owner(m)].push_back(read[m]);
  for (std::size_t left = read.members(); left > windows.size(); left = graph.outputs()) {
    std::vector<Unit> differences;
    std::vector<std::size_t> bases;
    std::vector<std::size_t> excesses;
    for (std::vector<std::size_t>& window : windows) {
      for (std::size_t k = 0; k < window.size(); k += 2) {
        const bool paired = k + 1 < window.size();
        excesses.push_back(paired ? differences.size() : SIZE_MAX);
        bases.push_back(window[k]);
        if (paired)
          differences.push_back(difference_of({{{window[k + 1], sign}}}, {{{window[k], sign}}}));
        window[k / 2] = bases.size() - 1;
      }
      window.resize((window.size() + 1) / 2);
    }
    const std::size_t width = graph[values].width;
    const std::size_t pairs = differences.size();
    const std::size_t excess =
        graph.add_rectifier(graph.add_affine({{values, {differences, width}}}, Vector(pairs), 0));
    values = graph.add_affine(
        {{values, taking(bases, width, 1)}, {excess, taking(excesses, pairs, sign)}},
        Vector(bases.size()), 0);
  }
}

}  // namespace

StoredGraph in_rectifiers(const StoredGraph& stored) {
  const Graph& graph = stored.graph();
  const std::vector<bool> in_step = nodes_of_steps(stored.stepped());
  SteppedGraph spelled{Graph(graph.inputs()), stored.stepped().steps};
  Graph& result = spelled.graph;
  std::vector<std::size_t> starts(graph.size());
  std::vector<std::size_t> place(graph.size());
  for (std::size_t v = 1; v < graph.size(); ++v) {
    starts[v] = result.size();
    const auto* own = graph[v].as<Largest>();
    if (own == nullptr || own->windows.members() == own->windows.size()) {
      place[v] = result.add(graph[v].renumbered(place));
      continue;
    }
    const Node source = graph[own->source].renumbered(place);
    const bool is_own = source.name == graph[v].name;
    int sign = is_own && v < graph.last() && in_step[v + 1] && negates(graph[v + 1], v) ? -1 : 1;
    if (const std::vector<Taken> parts = stacked(source, own->windows, sign);
        is_own && !parts.empty()) {
      add_in_turn(result, parts, sign);
    } else {
      if (source.operands().empty() || !negates(source, source.operands()[0].node)) sign = 1;
      add_in_rounds(result, sign < 0 ? source.operands()[0].node : place[own->source], own->windows,
                    sign);
    }
    place[v] = result.last();
    if (sign > 0) continue;
    // The least values are those of the next node. This one's are their negations.
    place[v + 1] = result.last();
    place[v] = result.add_affine({{place[v + 1], LinearMap::scaled_identity(graph[v].width, -1)}},
                                 Vector(graph[v].width), 0);
    ++v;
  }
  for (NonlinearStep& step : spelled.steps)
    step = {step.name,  place[step.source], place[step.output],
            step.slope, starts[step.first], step.is_layer};
  return {without_unread_nodes(spelled, place.back()), stored.folds(), stored};
}

}  // namespace hullproof
