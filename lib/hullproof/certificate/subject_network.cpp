#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/difference.hpp"
#include "hullproof/certificate/rectifier_spelling.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/certificate/subject.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/class_outputs.hpp"
#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/model/balancing.hpp"
#include "hullproof/model/chain.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/model/twins.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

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
  if (auto found = differs("the doubt", to_string(certified.doubt), to_string(layer.doubt)))
    return found;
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

std::string operation_words(const Node& node) {
  const auto of_sum = [](const Affine& sum) -> std::string {
    std::vector<std::string> sources;
    for (const auto& [source, map] : sum.operands) {
      sources.push_back(fmt::format(
          "{} of node {}", map.convolution() ? "a convolution" : "a matrix product", source));
    }
    return sources.empty() ? "a constant" : fmt::to_string(fmt::join(sources, " plus "));
  };
  return node.match(
      [](const Input&) -> std::string { return "the input"; }, of_sum,
      [](const Nonlinear& own) { return fmt::format("a {} of node {}", own.noun(), own.source); });
}

/// For two that have the same width and sources.
Difference sums_differ(const Affine& certified, const Affine& node) {
  if (auto found = row_differs("bias", certified.bias, node.bias)) return found;
  for (std::size_t k = 0; k < node.operands.size(); ++k) {
    const LinearMap& left = certified.operands[k].map;
    const LinearMap& right = node.operands[k].map;
    if (left.convolution() != right.convolution()) return "the convolution has another shape";
    for (std::size_t u = 0; u < node.bias.size(); ++u) {
      if (left.unit(u) == right.unit(u)) continue;
      return row_differs(fmt::format("unit {}'s weight", u + 1),
                         dense_weights(left.unit(u), left.columns()),
                         dense_weights(right.unit(u), right.columns()));
    }
  }
  return differs("the doubt", to_string(certified.doubt), to_string(node.doubt))
      .value_or("the weights differ");
}

Difference nodes_differ(const Node& certified, const Node& node) {
  if (auto found = count_differs("values", certified.width, node.width)) return found;
  if (auto found = differs("the operation", operation_words(certified), operation_words(node)))
    return found;
  if (node.as<Affine>() == nullptr) return "the windows differ";
  return sums_differ(*certified.as<Affine>(), *node.as<Affine>());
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
std::vector<const Affine*> rounding_nodes(const Graph& graph) {
  std::vector<const Affine*> nodes;
  for (const Node& node : graph.nodes()) {
    if (const auto* sum = node.as<Affine>(); sum != nullptr && sum->roundings != 0U)
      nodes.push_back(sum);
  }
  return nodes;
}

/// For all runs of the certificate's node to include the file's.
bool covers(const Affine& certified, const Affine& node) {
  return node.roundings && certified.roundings >= node.roundings;
}

/// For the one run of the certificate's node to be one of the file.
bool runs_alike(const Affine& certified, const Affine& node) {
  return (certified.roundings == 0U) == (node.roundings == 0U) && certified.formula == node.formula;
}

/// A chain says itself which nodes round. Its file may spell a layer with other exact nodes.
Difference chain_runs_differ(const Graph& certified, const Graph& program) {
  const auto same = [](const Affine* own, const Affine* other) {
    return covers(*own, *other) && own->bias == other->bias &&
           std::ranges::equal(own->operands, other->operands, {}, &Operand::map, &Operand::map);
  };
  if (std::ranges::equal(rounding_nodes(certified), rounding_nodes(program), same))
    return std::nullopt;
  return "the network is the same function, but a float run of the file rounds at other steps";
}

Difference runs_differ(const Graph& certified, bool as_chain, const StoredGraph& stored,
                       const std::string& kind, Precision precision, bool compares) {
  const char* name = precision_name(precision);
  const FloatRuns runs = float_runs(stored, precision, true);
  if (kind != "rounding" && runs.obstacle && stored.approximate_step) return runs.obstacle;
  // A comparison is about another program's run, whose precision is the user's word.
  if (kind == "rounding" || (compares && !runs.obstacle)
          ? narrowing_below(stored, precision).has_value()
          : runs.covered != precision) {
    return fmt::format("the file rounds to a narrower type than {}", name);
  }
  const bool is_one_run = kind == "counterexample" || kind == "broken";
  if (as_chain && !is_one_run) return chain_runs_differ(certified, stored.graph());
  const Graph rounding_first = float_program(stored, precision);
  const std::size_t shift =
      rounding_first.size() - std::min(certified.size(), rounding_first.size());
  if (auto found = graphs_differ(certified, shift == 0 ? rounding_first : stored.graph()))
    return found;
  for (std::size_t v = 1; v < certified.size(); ++v) {
    const auto* own = certified[v].as<Affine>();
    const auto* node = rounding_first[v + shift].as<Affine>();
    if (own == nullptr || (is_one_run ? runs_alike(*own, *node) : covers(*own, *node))) continue;
    return fmt::format(
        "the network is the same function, but a {} run of the file rounds otherwise at node {}",
        name, v);
  }
  return std::nullopt;
}

Difference network_differs(const Certificate& certificate, const StoredGraph& stored) {
  const bool as_chain = !has_graph(certificate);
  if (as_chain && !has_network(certificate)) return "the certificate holds no network";
  if (as_chain && chain_layers(stored.folded().graph).empty())
    return "the certificate's network is a chain of dense layers, and the file's is not";
  if (auto found = as_chain ? difference(certificate, stored.network()) : std::nullopt)
    return found;
  std::set<std::pair<std::string, Precision>> runs;
  for (const auto& claim : certificate.document().at("claims")) {
    if (const auto precision = precision_of(claim))
      runs.emplace(claim.value("kind", ""), *precision);
  }
  if (as_chain && runs.empty()) return std::nullopt;
  const Graph certified = decode_graph(certificate);
  if (runs.empty()) {
    const bool is_program =
        certified == stored.graph() || (certified.size() == stored.graph().size() + 1 &&
                                        certified == float_program(stored, Precision::float32));
    const Graph& folded = stored.folded().graph;
    if (is_program || certified == folded || certified == balanced(folded)) return std::nullopt;
    // Version 2 folded the ends of layers such as MaxMin into the next weights.
    if (stored.folds() && certified == hullproof::folded(stored.stepped()).graph)
      return std::nullopt;
    const bool is_paired = std::ranges::any_of(certified.nodes(), &Node::as<UnitDifference>);
    return graphs_differ(
        certified,
        is_paired ? with_paired_twins(balanced(with_more_twins(folded, stored.graph()))) : folded);
  }
  const bool has_values =
      std::ranges::any_of(certificate.document().at("claims"),
                          [](const nlohmann::json& claim) { return claim.at("kind") == "values"; });
  for (const auto& [kind, precision] : runs) {
    if (auto found = runs_differ(certified, as_chain, stored, kind, precision,
                                 has_values && kind == "region"))
      return found;
  }
  return std::nullopt;
}

/// Whether the claims about regions and rays speak only of inputs within the box.
bool stays_within(const Certificate& certificate, const Box& box) {
  const std::size_t n = box.least.size();
  const auto holds = [&](const nlohmann::json& row) {
    return box.contains(decode_row(row.get_ref<const std::string&>(), n));
  };
  std::optional<Points> points;
  for (const auto& claim : certificate.document().at("claims")) {
    const auto& kind = claim.at("kind");
    const auto moves_out = [&](const nlohmann::json& entry) { return !holds(entry.at("input")); };
    if (kind == "ray" || (kind == "counterexample" && moves_out(claim)) ||
        ((kind == "broken" || kind == "one_pair") &&
         std::ranges::any_of(claim.at("inputs"), moves_out))) {
      return false;
    }
    if (!points && (kind == "robust" || claim.contains("around")))
      points = decode_points(certificate);
    const auto is_inside = [&](const Box& own) {
      return box.contains(own.least) && box.contains(own.most);
    };
    if ((kind == "region" || kind == "all_pairs") && !is_inside(decode_box(claim, n, points)))
      return false;
    if (kind != "robust") continue;
    for (const auto& region : claim.at("regions")) {
      const Coordinates rows =
          points.value().coordinates().select(decode_list(region.value("rows", "")));
      if (!is_inside(region_around(rows, decode_number(region.value("radius", "")),
                                   decode_surroundings(claim, n))
                         .box))
        return false;
    }
  }
  return true;
}

}  // namespace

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
  const bool spells_maxima = certificate.document().at("version") < 3;
  Difference found = network_differs(certificate, spells_maxima ? in_rectifiers(stored) : stored);
  if (found &&
      certificate.document().value("reading", nlohmann::json::object()).contains("rounded"))
    return "its network has rounded factors in the place of the file's irrational ones; make it "
           "anew";
  if (!stored.input_box) return found;
  if (found) return network_differs(certificate, with_clipping(stored)) ? found : std::nullopt;
  if (stays_within(certificate, *stored.input_box)) return std::nullopt;
  return "the file clips inputs of which the claims speak, and the certificate's network does not";
}

Difference class_order_difference(const Certificate& certificate,
                                  const std::vector<std::string>& output_names) try {
  std::optional<ClassOutputs> matching;
  for (const auto& claim : certificate.document().at("claims")) {
    const bool in_order =
        claim.at("kind") == "classification" || claim.at("kind") == "float_classification";
    if (!in_order && claim.at("kind") != "robust" && claim.at("kind") != "broken") continue;
    const std::vector<std::string> names = certificate.document().at("points").at("classes");
    if (!matching) {
      matching = outputs_of_classes(names, output_names,
                                    in_order ? names.size() : decode_graph(certificate).outputs());
    }
    const Rows certified =
        in_order ? run_of_rows(names.size()) : decode_list(claim.value("outputs", ""));
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (matching->outputs[k] == certified[k]) continue;
      return fmt::format(
          "the classes are in another order: {} is output {} in the certificate and {} in the file",
          in_quotes(names[k]), certified[k], matching->outputs[k]);
    }
  }
  return std::nullopt;
} catch (const InputError& error) {
  return fmt::format("the file does not give the certificate's classes their outputs: {}",
                     error.what());
}

}  // namespace hullproof
