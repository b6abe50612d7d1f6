#include "floats.hpp"

#include <set>

namespace hullproof_check {
namespace {

/// The affine nodes that pass the test. All of them, since a node that is left out could hide a
/// false claim.
template <class Test>
std::string name_nodes(const Graph& graph, const Test& test) {
  Indices nodes;
  for (std::uint32_t v = 1; v < graph.size(); ++v) {
    if (graph[v].as<Affine>() && test(*graph[v].as<Affine>())) nodes.push_back(v);
  }
  if (nodes.empty()) return "";
  return words(nodes.size() == 1 ? "node " : "nodes ",
               listed(nodes.size(), nodes.size(), [&](std::size_t k) { return nodes[k]; }));
}

}  // namespace

Floats read_floats(const Object& claim, const Graph& graph) {
  const std::string_view name = claim.text("precision");
  if (name != "float32" && name != "float64") reject("unknown precision ", quote(name));
  Floats floats = name == "float32" ? Floats{"float32", 24, 127} : Floats{"float64", 53, 1023};
  for (std::size_t v = 0; v < graph.size(); ++v)
    graph[v].visit([&](const auto& op) { op.require_model(floats, v); });
  return floats;
}

std::optional<Floats> read_optional_floats(const Object& claim, const Graph& graph) {
  return claim.has("precision") ? std::optional(read_floats(claim, graph)) : std::nullopt;
}

std::string name_arithmetic(const std::optional<Floats>& floats) {
  if (!floats) return "In real arithmetic";
  return words("In real arithmetic and in every ", floats->name,
               " run whose input, as the run holds it, lies in the region");
}

std::string name_run(const std::optional<Floats>& floats) {
  if (!floats) return "In real arithmetic";
  return words("In a ", floats->name, " run that rounds its input and adds in order");
}

std::string name_roundings(const Graph& graph) {
  const std::string exact =
      name_nodes(graph, [](const Affine& node) { return node.roundings == 0U; });
  const std::string once = name_nodes(graph, [](const Affine& node) { return node.rounds_once; });
  return words(exact.empty() ? "" : " The certificate takes " + exact + " to be exact.",
               once.empty() ? "" : " It takes " + once + " to be rounded once.");
}

std::string name_model(const Graph& graph) {
  std::set<std::size_t> counts;
  for (const Node& node : graph) {
    const Affine* sum = node.as<Affine>();
    if (sum != nullptr && sum->roundings > 0U) counts.insert(sum->roundings.value_or(0));
  }
  const std::string exact =
      name_nodes(graph, [](const Affine& node) { return node.roundings == 0U; });
  std::string text = " The certificate takes ";
  if (!exact.empty()) text += exact + " to be exact, and ";
  if (counts.empty()) {
    text += "no node to round.";
  } else {
    text += words("a term of any ", exact.empty() ? "" : "other ", "sum to be rounded at most ",
                  counts.size() == 1 ? "" : words(*counts.begin(), " to "),
                  counted(*counts.rbegin(), "time"), " before it is added.");
  }
  if (Stretch{graph, 0, graph.size() - 1}.is_enclosed())
    text += " It takes each curve, staircase, product and difference to be exact.";
  return text + " Products in TF32 or bfloat16, and Winograd's method, are no such runs.";
}

}  // namespace hullproof_check
