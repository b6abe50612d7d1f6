#include "hullproof/certificate/subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/audit/point_audit.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/formats/names.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

using Difference = std::optional<std::string>;

Difference differs(const std::string& what, const std::string& in_certificate,
                   const std::string& in_file) {
  if (in_certificate == in_file) return std::nullopt;
  return fmt::format("{} is {:.80} in the certificate and {:.80} in the file", what, in_certificate,
                     in_file);
}

Difference count_differs(const std::string& what, std::size_t in_certificate, std::size_t in_file) {
  return differs("the number of " + what, std::to_string(in_certificate), std::to_string(in_file));
}

Difference row_differs(const std::string& what, const Vector& in_certificate,
                       const Vector& in_file) {
  const std::size_t j = std::ranges::mismatch(in_certificate, in_file).in1 - in_certificate.begin();
  if (j == in_certificate.size()) return std::nullopt;
  return differs(fmt::format("{} {}", what, j + 1), to_string(in_certificate[j]),
                 to_string(in_file[j]));
}

/// Long integers and machine integers are not compared here, and count as different.
template <class Left, class Right>
bool same_numerators(const std::vector<Left>& left, const std::vector<Right>& right) {
  if constexpr (std::is_same_v<Left, Integer> == std::is_same_v<Right, Integer>) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
  } else {
    return false;
  }
}

bool stored_alike(const Coordinates& left, const Coordinates& right) {
  const Coordinates::Pattern* own = left.pattern();
  const Coordinates::Pattern* other = right.pattern();
  const bool same_places = own == nullptr || other == nullptr
                               ? own == other
                               : own->starts == other->starts && own->columns == other->columns;
  return same_places && left.denominator() == right.denominator() &&
         std::visit([](const auto& a, const auto& b) { return same_numerators(a, b); },
                    left.stored(), right.stored());
}

Difference point_differs(const Coordinates& certified, const Coordinates& points, std::size_t row) {
  const auto left = entries_of(certified, row);
  const auto right = entries_of(points, row);
  const auto [own, other] = std::ranges::mismatch(left, right);
  const std::size_t j = std::min(own == left.end() ? points.dimensions() : own->first,
                                 other == right.end() ? points.dimensions() : other->first);
  if (j == points.dimensions()) return std::nullopt;
  const auto value = [&](const Coordinates& all) {
    return to_string(fraction(all.numerator(row, j), all.denominator()));
  };
  return differs(fmt::format("coordinate {}", j + 1), value(certified), value(points));
}

Difference points_differ(const Points& certified, const Points& points, bool labelled) {
  if (auto found = count_differs("points", certified.size(), points.size())) return found;
  if (auto found = count_differs("dimensions", certified.dimensions(), points.dimensions())) {
    return found;
  }
  // Statements use the certificate's names, so those must not be the names of other columns.
  const bool named = !certified.heading().variables.empty() && !points.heading().variables.empty();
  for (std::size_t j = 0; named && j < points.dimensions(); ++j) {
    const std::string name = composed(certified.heading().name_of(j));
    const std::string own = composed(points.heading().name_of(j));
    if (name == own) continue;
    return fmt::format("coordinate {} is named {} in the certificate and {} in the file", j + 1,
                       in_quotes(name), in_quotes(own));
  }
  const Coordinates& left = certified.coordinates();
  const Coordinates& right = points.coordinates();
  const bool same_cells = stored_alike(left, right);
  for (std::size_t row = 0; row < points.size(); ++row) {
    const std::string& name = certified.class_names()[certified.labels()[row]];
    const std::string& own = points.class_names()[points.labels()[row]];
    if (labelled && name != own && composed(name) != composed(own)) {
      return fmt::format("on line {} the label is {} in the certificate and {} in the file",
                         points.line(row), in_quotes(name), in_quotes(own));
    }
    if (same_cells) continue;
    if (auto found = point_differs(left, right, row)) {
      return fmt::format("on line {} {}", points.line(row), *found);
    }
  }
  return std::nullopt;
}

Difference layers_differ(const Layer& certified, const Layer& layer) {
  if (auto found = count_differs("inputs", certified.inputs, layer.inputs)) return found;
  if (auto found = count_differs("outputs", certified.outputs(), layer.outputs())) return found;
  const bool rectifiers =
      certified.activation != Activation::linear && layer.activation != Activation::linear;
  if (auto found = rectifiers
                       ? differs("the slope", to_string(certified.slope), to_string(layer.slope))
                       : differs("the activation", name_of(certified.activation),
                                 name_of(layer.activation))) {
    return found;
  }
  for (std::size_t u = 0; u < layer.units.size(); ++u) {
    const Unit& left = certified.units[u];
    const Unit& right = layer.units[u];
    if (left == right) continue;
    const std::string unit = fmt::format("unit {}'s ", u + 1);
    if (auto found = differs(unit + "bias", to_string(left.bias), to_string(right.bias)))
      return found;
    return row_differs(unit + "weight", dense_weights(left, layer.inputs),
                       dense_weights(right, layer.inputs));
  }
  return std::nullopt;
}

Difference nodes_differ(const Node& certified, const Node& node) {
  const auto kind = [](const Node& one) -> std::string {
    if (one.kind == Node::Kind::rectifier) return fmt::format("a rectifier of node {}", one.source);
    std::vector<std::string> sources;
    for (const auto& [source, map] : one.operands) {
      sources.push_back(fmt::format(
          "{} of node {}", map.convolution() ? "a convolution" : "a matrix product", source));
    }
    return sources.empty() ? "a constant" : fmt::to_string(fmt::join(sources, " plus "));
  };
  if (auto found = count_differs("values", certified.width, node.width)) return found;
  if (auto found = differs("the operation", kind(certified), kind(node))) return found;
  if (auto found = row_differs("bias", certified.bias, node.bias)) return found;
  for (std::size_t k = 0; k < std::min(node.operands.size(), certified.operands.size()); ++k) {
    const LinearMap& left = certified.operands[k].map;
    const LinearMap& right = node.operands[k].map;
    if (left.convolution() != right.convolution()) return "the convolution has another shape";
    for (std::size_t u = 0; u < node.width; ++u) {
      if (left.unit(u) == right.unit(u)) continue;
      return row_differs(fmt::format("unit {}'s weight", u + 1),
                         dense_weights(left.unit(u), left.columns()),
                         dense_weights(right.unit(u), right.columns()));
    }
  }
  return "the weights differ";
}

Difference graphs_differ(const Graph& certified, const Graph& graph) {
  if (auto found = count_differs("inputs", certified.inputs(), graph.inputs())) return found;
  if (auto found = count_differs("nodes", certified.last(), graph.last())) return found;
  for (std::size_t v = 1; v < graph.size(); ++v) {
    if (certified[v] == graph[v]) continue;
    return fmt::format("in node {} {}", v, nodes_differ(certified[v], graph[v]).value_or(""));
  }
  return std::nullopt;
}

/// The nodes that round, without those that only move values or change their signs.
std::vector<const Node*> rounding_nodes(const Graph& graph) {
  std::vector<const Node*> nodes;
  for (const Node& node : graph.nodes()) {
    if (node.kind == Node::Kind::affine && node.roundings != 0U) nodes.push_back(&node);
  }
  return nodes;
}

/// For two graphs of one function: whether the certificate's float runs include the file's.
Difference runs_differ(const Graph& certified, const Graph& program) {
  const std::vector<const Node*> left = rounding_nodes(certified);
  const std::vector<const Node*> right = rounding_nodes(program);
  const auto covers = [&](const Node* own, const Node* other) {
    const auto same = [](const Operand& a, const Operand& b) { return a.map == b.map; };
    return other->roundings && own->roundings >= other->roundings && own->bias == other->bias &&
           std::ranges::equal(own->operands, other->operands, same);
  };
  if (std::ranges::equal(left, right, covers)) return std::nullopt;
  return "the network is the same function, but a float run of the file rounds at other steps";
}

}  // namespace

Difference difference(const Certificate& certificate, const Points& points, bool labelled) {
  if (!has_points(certificate)) return "the certificate holds no points";
  const Points certified = decode_points(certificate);
  const auto omitted =
      certificate.document().at("points").value("omitted", std::vector<std::string>());
  if (omitted.empty()) return points_differ(certified, points, labelled);
  std::vector<std::string> kept = points.class_names();
  for (const std::string& name : omitted) {
    if (std::erase(kept, name) == 0) return "the file has no class " + shown(name) + " to omit";
  }
  if (kept.empty()) return "the certificate omits every class of the file";
  return points_differ(certified, points.only(kept), labelled);
}

Difference difference(const Certificate& certificate, const Network& network) {
  if (!has_network(certificate)) return "the certificate holds no network";
  const Network certified = decode_network(certificate);
  if (auto found = count_differs("layers", certified.layers.size(), network.layers.size())) {
    return found;
  }
  for (std::size_t k = 0; k < network.layers.size(); ++k) {
    if (certified.layers[k] == network.layers[k]) continue;
    if (auto found = layers_differ(one_sided(certified.layers[k]), one_sided(network.layers[k]))) {
      return fmt::format("in layer {} {}", k + 1, *found);
    }
  }
  return std::nullopt;
}

Difference difference(const Certificate& certificate, const StoredGraph& stored) {
  const bool as_chain = !has_graph(certificate);
  if (as_chain && has_network(certificate) && !stored.chain) {
    return "the certificate's network is a chain of dense layers, and the file's is not";
  }
  if (as_chain && !has_network(certificate)) return "the certificate holds no network";
  if (auto found = as_chain ? difference(certificate, stored.network()) : std::nullopt)
    return found;
  const auto about_floats = [](const auto& claim) { return claim.contains("precision"); };
  const bool floats = std::ranges::any_of(certificate.document().at("claims"), about_floats);
  if (as_chain && !floats) return std::nullopt;
  const Graph certified = decode_graph(certificate);
  if (!as_chain && certified != stored.graph && certified != stored.program) {
    return graphs_differ(certified, floats ? stored.program : stored.graph);
  }
  return floats ? runs_differ(certified, stored.program) : std::nullopt;
}

Difference class_order_difference(const Certificate& certificate,
                                  const std::vector<std::string>& output_names) {
  for (const auto& claim : certificate.document().at("claims")) {
    const bool in_order =
        claim.at("kind") == "classification" || claim.at("kind") == "float_classification";
    if (!in_order && claim.at("kind") != "robust" && claim.at("kind") != "broken") continue;
    const std::vector<std::string> names = certificate.document().at("points").at("classes");
    const Points classes(std::vector(names.size(), Vector(1)), names);
    const auto outputs = outputs_of_classes(
        classes, output_names, in_order ? names.size() : decode_graph(certificate).outputs());
    if (!outputs) return "the file names its outputs after other classes";
    const Rows certified = in_order ? Rows() : decode_list(claim.value("outputs", ""));
    for (std::size_t k = 0; k < names.size(); ++k) {
      const std::size_t claimed = in_order ? k : certified[k];
      const std::size_t own = (*outputs)[classes.labels()[k]];
      if (own == claimed) continue;
      return fmt::format(
          "the classes are in another order: {} is output {} in the certificate and {} in the file",
          in_quotes(names[k]), claimed, own);
    }
  }
  return std::nullopt;
}

}  // namespace hullproof
