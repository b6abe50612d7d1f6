#include "audit_answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "evidence_text.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "network_text.hpp"
#include "text_table.hpp"

namespace hullproof::cli {
namespace {

using nlohmann::json;

Rational root_bound(Towards side, const Rational& square) { return root_towards(side, square, 10); }

DistanceBounds singular_values(const DistanceBounds& eigenvalues) {
  return {root_bound(Towards::below, eigenvalues.lower),
          root_bound(Towards::above, eigenvalues.upper)};
}

std::string range_text(const DistanceBounds& bounds) {
  return range_words(bounds.lower, bounds.upper);
}

json range_fields(const std::optional<DistanceBounds>& bounds) {
  if (!bounds) return nullptr;
  return {{"lower", decimal_or_fraction(bounds->lower)},
          {"upper", decimal_or_fraction(bounds->upper)}};
}

json pair_fields(const std::optional<InputPair>& pair) {
  if (!pair) return nullptr;
  return {{"first", exact_list(pair->first)}, {"second", exact_list(pair->second)}};
}

std::string pair_words(const InputPair& pair) {
  const auto point = [](const Vector& values) { return "(" + exact_text(values) + ")"; };
  const std::string words = point(pair.first) + " and " + point(pair.second);
  return words.size() <= 64 ? words : "two inputs in the certificate";
}

void describe_layer(std::size_t number, const Layer& layer, const LayerAudit& audit,
                    Answer& answer) {
  const char* kind = audit.two_sided ? "bidirectional" : name_of(layer.activation);
  answer.line(fmt::format("layer {}: {}, {} -> {}", number, kind, layer.inputs, layer.outputs()));
  const char* verdict = audit.orthogonal()   ? "orthogonal"
                        : audit.penalty == 0 ? "not bidirectional"
                                             : "not orthogonal";
  answer.line(fmt::format("  {}: |W W^T - I|^2 = {}", verdict, describe(audit.penalty)));
  if (audit.projector_rank) {
    answer.line(fmt::format("  W W^T is a projector of rank {}", *audit.projector_rank));
  }
  const std::optional<DistanceBounds> eigenvalues = audit.eigenvalues();
  if (eigenvalues && audit.distance) {
    answer.line(fmt::format("  singular values {}; |dz|^2/|dx|^2 {}",
                            range_text(singular_values(*eigenvalues)),
                            range_text(*audit.distance)));
  }
  const std::optional<bool> injective = audit.injective();
  answer.line(audit.collision ? fmt::format("  not injective{}: {} have one image",
                                            number == 1 ? "" : " on all real vectors",
                                            pair_words(*audit.collision))
              : injective     ? "  injective"
                              : "  not known to be injective, and no collision was found");
  answer.fields["layers"].push_back(
      {{"activation", kind},
       {"inputs", layer.inputs},
       {"outputs", layer.outputs()},
       {"orthogonal", audit.orthogonal()},
       {"injective", injective ? json(*injective) : json()},
       {"penalty", decimal_or_fraction(audit.penalty)},
       {"projector_rank", audit.projector_rank ? json(*audit.projector_rank) : json()},
       {"eigenvalues", range_fields(eigenvalues)},
       {"singular_values", eigenvalues ? range_fields(singular_values(*eigenvalues)) : json()},
       {"distance_squared", range_fields(audit.distance)},
       {"collision", pair_fields(audit.collision)}});
}

void describe_radii(const Points& points, const Vector& radii, Answer& answer) {
  answer.fields["radii"] = exact_list(radii);
  Vector sorted = radii;
  std::ranges::sort(sorted);
  const std::size_t least = std::ranges::min_element(radii) - radii.begin();
  answer.line(
      fmt::format("radius in which the class stays: least {} (line {}), median {}, largest {}",
                  approximate(sorted[0]), points.line(least),
                  approximate(sorted[(sorted.size() - 1) / 2]), approximate(sorted.back())));
}

void describe_depths(const PointAudit& found, Answer& answer) {
  const Points& points = found.inputs.points;
  const DepthFindings& depths = found.depths;
  std::map<std::pair<std::size_t, std::size_t>, std::pair<std::size_t, const Finding*>> latest;
  for (std::size_t depth = 0; depth < depths.size(); ++depth) {
    for (const Finding& finding : depths[depth]) {
      latest[{finding.question.first, finding.question.second.value_or(0)}] = {depth, &finding};
    }
  }
  const std::vector<std::string> names = printable(points.class_names());
  for (const auto& [classes, outcome] : latest) {
    const auto& [depth, finding] = outcome;
    const std::string& first = points.class_names()[classes.first];
    const std::string& second = points.class_names()[classes.second];
    const bool named = !found.layers.empty();
    const std::string layer =
        !named ? fmt::format("layer {}", depth)
               : fmt::format("layer {} ({})", depth, printable(found.layers[depth].name));
    answer.line(fmt::format("{} and {}: {} {}", names[classes.first], names[classes.second],
                            finding->verdict(),
                            finding->overlapping() ? "through " + layer
                            : depth == 0           ? "at the input"
                                                   : "after " + layer));
    json fields = {{"first", first},
                   {"second", second},
                   {"verdict", finding->verdict()},
                   {"layer", finding->separable() ? json(depth) : json()}};
    if (named) fields["node"] = finding->separable() ? json(found.layers[depth].node) : json();
    answer.fields["separability"].push_back(std::move(fields));
  }
}

json root_field(Towards side, const std::optional<Rational>& square) {
  return square ? json(decimal_or_fraction(root_bound(side, *square))) : json();
}

void describe_network(const AuditResult& result, const Audit& audit, Answer& answer) {
  const StoredGraph& stored = *result.network;
  for (std::size_t k = 0; k < audit.layers.size(); ++k) {
    describe_layer(k + 1, stored.network().layers[k], audit.layers[k], answer);
  }
  if (result.collision && !audit.layers[0].collision) {
    answer.line(fmt::format("layers 1 to {}: not injective: {} have one image", audit.hidden_layers,
                            pair_words(*result.collision)));
  }
  const std::optional<DistanceBounds>& hidden = result.hidden_distance;
  if (hidden && hidden->lower > 0 && audit.hidden_layers > 1) {
    answer.line(
        fmt::format("layers 1 to {}: |dz|^2/|dx|^2 {}", audit.hidden_layers, range_text(*hidden)));
  }
}

std::string map_words(const LinearMap& map) {
  const std::optional<Convolution>& shape = map.convolution();
  if (!shape) return fmt::format("matrix, {} -> {}", map.columns(), map.rows());
  const auto& [down, across] = shape->axes;
  return fmt::format("{}x{} {}convolution, {}x{}x{} -> {}x{}x{}", down.kernel, across.kernel,
                     shape->transposed ? "transposed " : "", shape->input_channels, down.input,
                     across.input, shape->output_channels, down.output, across.output);
}

void describe_network(const AuditResult& result, const GraphAudit& audit, Answer& answer) {
  const Graph& graph = result.network->graph;
  std::vector<TextRow> table = {{"node", "name", "from", "map", "norm <=", "|dz|/|dx| <="}};
  answer.fields["layers"] = json::array();
  for (const auto& [v, k] : weighted_operands(graph, audit)) {
    const auto& [source, map] = graph[v].operands[k];
    const Rational& norm = audit.nodes[v].norms[k].bound;
    table.push_back({std::to_string(v), printable(graph[v].name), std::to_string(source),
                     map_words(map), bound_words(Towards::above, norm),
                     bound_words(Towards::above, audit.nodes[v].stretch)});
    answer.fields["layers"].push_back({{"node", v},
                                       {"operand", k},
                                       {"name", graph[v].name},
                                       {"from", source},
                                       {"kind", map.convolution() ? "convolution" : "matrix"},
                                       {"inputs", map.columns()},
                                       {"outputs", map.rows()},
                                       {"singular_values", range_fields(DistanceBounds{0, norm})},
                                       {"stretch", decimal_or_fraction(audit.nodes[v].stretch)}});
  }
  if (table.size() > 1) add_table(table, answer);
  answer.line(result.collision ? fmt::format("not injective: {} have one image at node {}",
                                             pair_words(*result.collision), audit.hidden)
                               : "not known to be injective, and no collision was found");
}

void describe_points(const StoredGraph& stored, const PointAudit& found, Answer& answer) {
  const Points& points = found.inputs.points;
  answer.count(Counts(found.inputs));
  describe_matching(points, found.matching, answer);
  describe_accuracy(found.correct, points.size(), answer);
  if (found.radii) describe_radii(points, *found.radii, answer);
  if (stored.graph.outputs() < 2)
    answer.line("a network with one output has no classes, so there are no radii");
  describe_depths(found, answer);
}

}  // namespace

void describe_audit(const AuditResult& result, Answer& answer) {
  const StoredGraph& stored = *result.network;
  std::visit([&](const auto& audit) { describe_network(result, audit, answer); }, result.audit);
  const std::optional<DistanceBounds>& hidden = result.hidden_distance;
  answer.fields["distance_squared"] = range_fields(hidden);
  answer.fields["injective"] = result.collision              ? json(false)
                               : hidden && hidden->lower > 0 ? json(true)
                                                             : json();
  answer.fields["collision"] = pair_fields(result.collision);
  answer.fields["lipschitz"] = {
      {"lower", root_field(Towards::below, result.lipschitz.lower)},
      {"upper", root_field(Towards::above, result.lipschitz.upper)},
      {"product_of_norms", root_field(Towards::above, result.squared_product)},
      {"pair", pair_fields(result.steepest)}};
  const std::string words = fmt::format("Lipschitz constant{}, in real arithmetic: {}",
                                        result.of_scores ? " of " + scores_phrase(stored) : "",
                                        lipschitz_words(result.lipschitz));
  answer.line(words);
  if (!result.of_scores && stored.gives == FileOutput::activated) {
    answer.uncertified("lipschitz", fmt::format("that includes the last {}, by its known slopes",
                                                name_of(stored.last_activation)));
  }
  if (result.on_points) describe_points(stored, *result.on_points, answer);
}

}  // namespace hullproof::cli
