// The layers of a chain or the nodes of a graph, with what the claims prove of each.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/model/dense_layer.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/stretch_bounds.hpp"

namespace hullproof {
namespace {

/// Without the columns that say nothing.
std::string filled_columns(std::vector<std::string> headings, std::vector<HtmlRow> rows) {
  for (std::size_t j = headings.size(); j-- > 0;) {
    if (std::ranges::any_of(rows, [&](const HtmlRow& row) { return !row[j].text.empty(); }))
      continue;
    headings.erase(headings.begin() + j);
    for (HtmlRow& row : rows) row.erase(row.begin() + j);
  }
  return html_table(headings, rows);
}

std::string layer_table(const Contents& contents, const Network& network) {
  enum Column { stretch = 5, injective };
  std::vector<HtmlRow> rows;
  for (const Layer& layer : network.layers) {
    std::size_t weights = 0;
    for (const Unit& unit : layer.units) weights += unit.terms.size();
    rows.push_back({{fmt::format("{} {}", contents.layer_at.empty() ? "Layer" : "Dense layer",
                                 rows.size() + 1)},
                    {name_of(layer.activation)},
                    {std::to_string(layer.inputs)},
                    {std::to_string(layer.outputs())},
                    {std::to_string(weights)},
                    {},
                    {}});
  }
  for (const char* kind : {"distance", "ratio"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) {
      const std::size_t k = claim->at("from");
      if (claim->at("to") != k + 1) continue;
      if (claim->contains("ratio")) {
        if (number_at(*claim, "ratio") == 0) rows[k][injective] = {"no", "no"};
        continue;
      }
      const Rational lower = number_at(*claim, "lower");
      rows[k][stretch] = {decimal_root(Towards::below, lower) + " to " +
                          decimal_root(Towards::above, number_at(*claim, "upper"))};
      if (lower > 0) rows[k][injective] = {"yes", "yes"};
    }
  }
  return filled_columns({"Layer", "Activation", "Inputs", "Outputs", "Weights other than 0",
                         "Its own stretch", "Injective"},
                        rows);
}

std::string node_table(const Contents& contents, const Graph& graph) {
  std::map<std::pair<std::size_t, std::size_t>, Rational> norms;
  for (const nlohmann::json* claim : contents.claims("norm")) {
    const Rational bound = number_at(*claim, "bound");
    Rational& least =
        norms.try_emplace({claim->value("node", 0U), claim->value("operand", 0U)}, bound)
            .first->second;
    least = std::min(least, bound);
  }
  const std::map<std::size_t, Rational> stretches = squared_stretches(contents);
  std::vector<HtmlRow> rows;
  for (std::size_t v = 0; v < graph.size(); ++v) {
    const Node& node = graph[v];
    std::vector<std::string> terms;
    for (const auto& [source, map] : node.operands()) {
      const auto norm = norms.find({v, terms.size()});
      terms.push_back(
          fmt::format("a {} of node {}{}", map.convolution() ? "convolution" : "linear map", source,
                      norm == norms.end()
                          ? ""
                          : " (norm at most " + decimal_bound(Towards::above, norm->second) + ")"));
    }
    terms.push_back(node.match([](const Input&) -> std::string { return "the input"; },
                               [](const Affine&) -> std::string { return "a constant"; },
                               [](const Nonlinear& own) {
                                 return fmt::format("the {} of node {}", own.noun(), own.source);
                               }));
    const bool ends_layer = v > 0 && contents.layer_at.contains(v);
    rows.push_back(
        {{fmt::format("Node {}{}", v,
                      ends_layer ? fmt::format(", layer {}", contents.layer_at.at(v)) : "")},
         {std::to_string(node.width)},
         {fmt::to_string(fmt::join(terms, " + "))},
         {v > 0 && stretches.contains(v) ? decimal_root(Towards::above, stretches.at(v)) : ""}});
  }
  return filled_columns({"Node", "Values", "Is", "Stretch at most"}, rows);
}

}  // namespace

std::string network_table(const Contents& contents) {
  return contents.graph ? node_table(contents, *contents.graph)
                        : layer_table(contents, contents.network.value());
}

}  // namespace hullproof
