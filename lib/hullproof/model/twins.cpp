#include "hullproof/model/twins.hpp"

#include <algorithm>
#include <map>

#include "hullproof/model/map_algebra.hpp"
#include "hullproof/model/operations/curve_table.hpp"

namespace hullproof {
namespace {

class Joiner {
 public:
  Joiner(std::size_t inputs, bool shares) : whole(inputs), shares_(shares) {}

  /// Returns the node of its output.
  std::size_t add(const SideRun& run) {
    std::vector<std::size_t> place = {0};
    if (run.reads != run_of_rows(whole.inputs())) {
      const std::size_t count = run.reads.size();
      const LinearMap reads = taking({run.reads.begin(), run.reads.end()}, whole.inputs());
      place[0] = add({Affine{{{0, reads}}, Vector(count), 0}, "input", count}, run.file);
    }
    for (const Node& node : std::span(run.graph->nodes()).subspan(1))
      place.push_back(add(node.renumbered(place), run.file));
    return place.back();
  }

  Graph whole;

 private:
  std::size_t add(Node node, std::size_t file) {
    const bool has_doubt = node.as<Affine>() != nullptr && node.as<Affine>()->doubt != 0;
    std::vector<std::size_t>& candidates = by_sources_[node.sources()];
    for (const std::size_t v : shares_ ? candidates : std::vector<std::size_t>()) {
      // Two nodes of one run may list the same weights for different irrational ones.
      if (whole[v] == node && (!has_doubt || (files_[v] == file && whole[v].name == node.name)))
        return v;
    }
    files_.push_back(file);
    return candidates.emplace_back(whole.add(std::move(node)));
  }

  bool shares_;
  std::vector<std::size_t> files_ = {0};
  std::map<std::vector<std::size_t>, std::vector<std::size_t>> by_sources_;
};

/// The curve's kind, or else nothing for a rectifier, and the width.
using TwinKind = std::pair<std::optional<Curve::Function>, std::size_t>;

std::optional<TwinKind> twin_kind_of(const Node& node) {
  if (node.as<Rectifier>() != nullptr) return TwinKind(std::nullopt, node.width);
  const auto* curve = node.as<Curve>();
  if (curve == nullptr || definition_of(curve->kind).steepest == 0) return std::nullopt;
  return TwinKind(curve->kind, node.width);
}

}  // namespace

Graph side_by_side(std::span<const SideRun> runs, std::size_t inputs, bool shares) {
  Joiner joiner(inputs, shares);
  std::size_t width = 0;
  for (const SideRun& run : runs) width += run.graph->outputs();
  std::vector<Operand> outputs;
  for (std::size_t first = 0; const SideRun& run : runs) {
    outputs.push_back({joiner.add(run), placing(run.graph->outputs(), width, first)});
    first += run.graph->outputs();
  }
  joiner.whole.add_affine(std::move(outputs), Vector(width), 0, "outputs");
  return std::move(joiner.whole);
}

std::vector<std::pair<std::size_t, std::size_t>> twins_of(const Graph& graph) {
  // By node and kind: the most nodes of that kind on a path that ends there.
  std::vector<std::map<TwinKind, std::size_t>> depths(graph.size());
  std::map<std::pair<TwinKind, std::size_t>, std::vector<std::size_t>> alike;
  for (std::size_t v = 1; v < graph.size(); ++v) {
    for (const std::size_t source : graph[v].sources()) {
      for (const auto& [kind, depth] : depths[source])
        depths[v][kind] = std::max(depths[v][kind], depth);
    }
    if (const auto kind = twin_kind_of(graph[v])) alike[{*kind, ++depths[v][*kind]}].push_back(v);
  }
  std::vector<std::pair<std::size_t, std::size_t>> twins;
  for (const auto& [place, nodes] : alike) {
    if (nodes.size() == 2) twins.emplace_back(nodes[0], nodes[1]);
  }
  return twins;
}

const Graph& with_more_twins(const Graph& folded, const Graph& as_read) {
  return twins_of(folded).empty() && !twins_of(as_read).empty() ? as_read : folded;
}

Graph with_paired_twins(const Graph& graph) {
  std::map<std::size_t, std::size_t> earlier;
  for (const auto& [first, second] : twins_of(graph)) earlier[second] = first;
  Graph paired(graph.inputs());
  std::vector<std::size_t> place = {0};
  for (std::size_t v = 1; v < graph.size(); ++v) {
    if (!earlier.contains(v)) {
      place.push_back(paired.add(graph[v].renumbered(place)));
      continue;
    }
    const std::size_t n = graph[v].width;
    const std::string& name = graph[v].name;
    std::vector<Unit> kept_and_taken(2 * n);
    for (std::size_t k = 0; k < 2 * n; ++k)
      kept_and_taken[k].terms = {{k / 2, k % 2 == 0 ? 1 : -1}};
    const std::size_t both =
        paired.add_affine({{place[graph[earlier[v]].sources()[0]], {kept_and_taken, n}},
                           {place[graph[v].sources()[0]], placing(n, 2 * n, 1, 1, 2)}},
                          Vector(2 * n), {}, name);
    const std::size_t apart =
        paired.add({UnitDifference(both, twin_kind_of(graph[v]).value().first), name});
    const LinearMap same = LinearMap::scaled_identity(n, 1);
    place.push_back(
        paired.add_affine({{place[earlier[v]], same}, {apart, same}}, Vector(n), {}, name));
  }
  return paired;
}

}  // namespace hullproof
