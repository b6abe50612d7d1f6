#include "hullproof/answers/common.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/jobs/audit_expectations.hpp"
#include "hullproof/model/dense_layer.hpp"

namespace hullproof {
namespace {

Document root_of(Towards side, const std::optional<Rational>& square, int digits = 10) {
  return square ? root_towards(side, *square, digits) : Document();
}

Document range_of(const std::optional<DistanceBounds>& range) {
  return range ? bounds(range->lower, range->upper) : Document();
}

Document roots_of(const std::optional<DistanceBounds>& squares, int digits = 10) {
  if (!squares) return nullptr;
  return bounds(root_of(Towards::below, squares->lower, digits),
                root_of(Towards::above, squares->upper, digits));
}

Document pair_of(const std::optional<InputPair>& pair) {
  if (!pair) return nullptr;
  return Fields{{"first", each(pair->first)}, {"second", each(pair->second)}} |
         details({{"ratio", pair->ratio}});
}

Fields layer_fields(const Audit& audit) {
  const auto entry = [&](std::size_t k) {
    const LayerAudit& own = audit.layers[k];
    return Fields{{"activation", own.two_sided ? "bidirectional" : name_of(own.activation)},
                  {"inputs", own.inputs},
                  {"outputs", own.outputs},
                  {"orthogonal", own.orthogonal()},
                  {"injective", own.injective()},
                  {"penalty", own.penalty},
                  {"projector_rank", own.projector_rank},
                  {"eigenvalues", range_of(own.eigenvalues())},
                  {"singular_values", roots_of(own.eigenvalues())},
                  {"distance_squared", range_of(own.distance)},
                  {"collision", pair_of(own.collision)}};
  };
  return Fields{{"layers", Document::List{audit.layers.size(), entry}}} |
         details({{"is_chain", true}, {"hidden_layers", audit.hidden_layers}});
}

std::string map_words(const LinearMap& map) {
  const std::optional<Convolution>& shape = map.convolution();
  if (!shape) return fmt::format("matrix, {} -> {}", map.columns(), map.rows());
  const auto& [down, across] = shape->axes;
  return fmt::format("{}x{} {}convolution, {}x{}x{} -> {}x{}x{}", down.kernel, across.kernel,
                     shape->transposed ? "transposed " : "", shape->input_channels, down.input,
                     across.input, shape->output_channels, down.output, across.output);
}

Fields map_fields(const Graph& graph, const Audit& audit) {
  std::vector<Document> maps;
  for (const auto& [v, k] : weighted_operands(graph, audit.nodes)) {
    const auto& [source, map] = graph[v].operands()[k];
    maps.emplace_back(
        Fields{{"node", v},
               {"operand", k},
               {"name", graph[v].name},
               {"from", source},
               {"kind", map.convolution() ? "convolution" : "matrix"},
               {"inputs", map.columns()},
               {"outputs", map.rows()},
               {"singular_values", bounds(Rational(0), audit.nodes[v].norms[k].bound)},
               {"stretch", audit.nodes[v].unbounded_at ? std::nullopt
                                                       : std::optional(audit.nodes[v].stretch)}} |
        details({{"shape", map_words(map)}}));
  }
  return Fields{{"layers", maps}} |
         details({{"is_chain", false}, {"hidden_node", audit.collides_at}});
}

/// For each pair of classes, its finding at the last depth that was asked about it.
Document separability_of(const PointAudit& found, bool names_nodes) {
  std::map<std::pair<std::size_t, std::size_t>, Fields> latest;
  for (std::size_t depth = 0; depth < found.depths.size(); ++depth) {
    for (const Finding& finding : found.depths[depth]) {
      const auto if_separable = [&](std::size_t k) { return finding.separable() ? k : Document(); };
      Fields& own = latest[{finding.question.first, finding.question.second.value_or(0)}];
      own = verdict_fields(found.inputs.points, finding) | Fields{{"layer", if_separable(depth)}} |
            details({{"last_layer", depth}});
      if (!names_nodes) continue;
      own |= Fields{{"node", if_separable(found.layers[depth].node)}} |
             details({{"last_name", found.layers[depth].name}});
    }
  }
  std::vector<Document> pairs;
  for (auto& [classes, fields] : latest) pairs.emplace_back(std::move(fields));
  return pairs;
}

void add_points(Fields& answer, const PointAudit& found, bool names_nodes) {
  const Points& points = found.inputs.points;
  const auto at_depth = [&](const std::vector<Finding>& findings) {
    return each(findings, [&](const Finding& own) { return finding_fields(points, own); });
  };
  answer |= about(Counts(found.inputs), points) |
            details({{"lines", lines_of(points, run_of_rows(points.size()))},
                     {"depths", each(found.depths, at_depth)}});
  add_matching(answer, points, found.matching, found.correct);
  if (found.radii) answer["radii"] = each(*found.radii);
  if (const Document pairs = separability_of(found, names_nodes); pairs.size() > 0)
    answer["separability"] = pairs;
}

/// Whether the hidden layers are orthogonal, and whether injective, each with its reason.
Document decided_properties(const AuditResult& result) {
  const AuditJob both{.network = {}, .expect_orthogonal = true, .expect_injective = true};
  std::vector<Document> decided;
  for (const auto& [name, outcome, reason] : expectations_of(both, result)) {
    decided.emplace_back(
        Fields{{"holds", outcome == Outcome::undecided ? Document() : outcome == Outcome::met},
               {"reason", reason}});
  }
  return decided;
}

}  // namespace

Fields answer_of(const AuditJob& /*job*/, const AuditResult& result) {
  const StoredGraph& stored = *result.network;
  const auto& [lower, upper] = result.lipschitz;
  const auto squares = upper ? std::optional(DistanceBounds{lower, *upper}) : std::nullopt;
  const std::optional<DistanceBounds>& hidden = result.hidden_distance;
  const bool is_injective = !result.collision && hidden && hidden->lower > 0;
  const bool includes_ending = !result.of_scores && stored.gives == FileOutput::activated;
  const Fields lipschitz =
      bounds(root_of(Towards::below, lower), root_of(Towards::above, upper)) |
      Fields{{"product_of_norms", root_of(Towards::above, result.squared_product)},
             {"pair", pair_of(result.steepest)}};
  const bool by_nodes = !result.audit.nodes.empty();
  Fields answer =
      about(result) | about(stored) |
      (by_nodes ? map_fields(stored.folded().graph, result.audit) : layer_fields(result.audit)) |
      Fields{{"distance_squared", range_of(hidden)},
             {"injective", is_injective || result.collision ? is_injective : Document()},
             {"collision", pair_of(result.collision)},
             {"lipschitz", lipschitz}} |
      details({{"lipschitz_squared", range_of(squares)},
               {"finer_lipschitz", roots_of(squares, 12)},
               {"lipschitz_words", lipschitz_words(result.lipschitz)},
               {"of_scores", result.of_scores},
               {"includes_ending", includes_ending},
               {"has_classes", stored.outputs() > 1},
               {"decided", decided_properties(result)}});
  if (includes_ending) mark_uncertified(answer, "lipschitz");
  if (result.on_points) add_points(answer, *result.on_points, by_nodes);
  return answer;
}

}  // namespace hullproof
