#include "hullproof/certificate/audit_claims.hpp"

#include <fmt/format.h>

#include <iterator>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

Json encode_witness(const SemidefiniteWitness& witness) {
  Json encoded = {{"columns", witness.columns}};
  for (const IntegerVector& row : witness.factor) {
    std::string text;
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] != 0) fmt::format_to(std::back_inserter(text), "{}:{} ", j, row[j].get_str());
    }
    encoded["factor"].push_back(text.empty() ? text : text + '/' + witness.denominator.get_str());
  }
  if (!witness.diagonal.empty()) encoded["diagonal"] = encode_row(witness.diagonal);
  return encoded;
}

Json spectrum_claim(std::size_t layer, const Spectrum& spectrum) {
  Json claim = {{"kind", "spectrum"},
                {"layer", layer},
                {"lower", to_string(spectrum.lower)},
                {"upper", to_string(spectrum.upper)}};
  if (spectrum.lower_witness) claim["lower_witness"] = encode_witness(*spectrum.lower_witness);
  claim["upper_witness"] = encode_witness(spectrum.upper_witness);
  if (spectrum.upper_on_units) claim["upper_on"] = "units";
  return claim;
}

Json lipschitz_claim(const LipschitzProof& proof) {
  Json claim = {{"kind", "lipschitz"}, {"bound", to_string(proof.bound)}};
  for (const LipschitzStep& step : proof.steps) {
    Json encoded = {{"witness", encode_witness(step.witness)}};
    if (!step.multipliers.empty()) encoded["multipliers"] = encode_row(step.multipliers);
    const std::size_t size = &step == &proof.steps.back() ? 0 : step.metric.rows();
    for (std::size_t i = 0; i < size; ++i) {
      IntegerVector row(size);
      for (std::size_t j = 0; j < size; ++j) row[j] = step.metric.numerators(i, j);
      encoded["metric"].push_back(encode_row(row, step.metric.denominator));
    }
    claim["steps"].push_back(std::move(encoded));
  }
  return claim;
}

void add_layer_claims(Certificate& certificate, std::size_t index, const LayerAudit& layer) {
  Json gram = gram_claim(index, layer.penalty);
  if (layer.projector_rank) gram["projector_rank"] = *layer.projector_rank;
  certificate.add(std::move(gram));
  if (layer.spectrum) certificate.add(spectrum_claim(index, *layer.spectrum));
  if (layer.distance) certificate.add(distance_claim(index, index + 1, *layer.distance));
  if (layer.collision) certificate.add(pair_claim(index, index + 1, *layer.collision));
}

Json encode_proof(const PiecesProof& proof) {
  Json encoded = {{"from", proof.from}, {"factor", to_string(proof.factor)}};
  if (!proof.inputs.empty()) encoded["inputs"] = encode_list(proof.inputs);
  encoded["outputs"] = encode_list(proof.outputs);
  if (!proof.weights.empty()) encoded["weights"] = encode_row(proof.weights);
  return encoded;
}

Json encode_proof(const LinearProof& proof) {
  Json encoded = {{"from", proof.from}, {"factor", to_string(proof.factor)}};
  for (const std::vector<Term>& row : proof.rows) encoded["rows"].push_back(encode_terms(row));
  return encoded;
}

void add_node_claims(Certificate& certificate, std::size_t index, const NodeAudit& node) {
  Json stretch = {{"kind", "stretch"}, {"node", index}, {"bound", to_string(node.stretch)}};
  if (node.block) {
    stretch["through"] = {{"rectifier", node.block->rectifier},
                          {"multipliers", encode_row(node.block->multipliers)},
                          {"factor", to_string(node.block->factor)}};
  }
  if (node.pieces) stretch["pieces"] = encode_proof(*node.pieces);
  if (node.linear) stretch["linear"] = encode_proof(*node.linear);
  for (std::size_t k = 0; k < node.norms.size() && !node.block; ++k) {
    const MapNorm& norm = node.norms[k];
    Json claim = {
        {"kind", "norm"}, {"node", index}, {"operand", k}, {"bound", to_string(norm.bound)}};
    if (norm.witness) claim["witness"] = encode_witness(*norm.witness);
    if (norm.squarings) claim["squarings"] = *norm.squarings;
    certificate.add(std::move(claim));
  }
  if (!node.unbounded_at) certificate.add(std::move(stretch));
}

void add_graph_claims(Certificate& certificate, const Graph& graph,
                      std::span<const NodeAudit> nodes) {
  for (std::size_t v = 1; v < nodes.size(); ++v) {
    // A node that stretches nothing has its source's bound, and needs a claim only as the output.
    const auto* own = graph[v].as<Maximum>();
    if (own == nullptr || own->squared_stretch() != 1 || nodes[v].pieces || v == graph.last())
      add_node_claims(certificate, v, nodes[v]);
  }
}

void add_share_claims(Certificate& certificate, const Audit& audit) {
  for (const auto& [node, proof, share] : audit.shares) {
    const Rational& stretch = audit.nodes[node].stretch;
    Json claim = distance_claim(0, node, {share, stretch * stretch});
    claim[std::holds_alternative<PiecesProof>(proof) ? "pieces" : "linear"] =
        std::visit([](const auto& own) { return encode_proof(own); }, proof);
    certificate.add(std::move(claim));
  }
}

void add_chain_claims(Certificate& certificate, const Audit& audit) {
  const std::size_t count = audit.layers.size();
  for (std::size_t k = 0; k < count; ++k) add_layer_claims(certificate, k, audit.layers[k]);
  for (const std::size_t depth : std::set{audit.hidden_layers, count}) {
    const std::optional<DistanceBounds> bounds = audit.distance(depth);
    if (bounds && depth > 1) certificate.add(distance_claim(0, depth, *bounds));
  }
}

}  // namespace

Json gram_claim(std::size_t layer, const Rational& penalty) {
  return {{"kind", "gram"}, {"layer", layer}, {"penalty", to_string(penalty)}};
}

Json distance_claim(std::size_t from, std::size_t to, const DistanceBounds& bounds) {
  return {{"kind", "distance"},
          {"from", from},
          {"to", to},
          {"lower", to_string(bounds.lower)},
          {"upper", to_string(bounds.upper)}};
}

Json pair_claim(std::size_t from, std::size_t to, const InputPair& pair, const char* key) {
  return {{"kind", "ratio"},
          {"from", from},
          {"to", to},
          {"first", encode_row(pair.first)},
          {"second", encode_row(pair.second)},
          {key, to_string(pair.ratio)}};
}

Certificate certify(const Graph& graph, const Audit& audit) {
  Certificate certificate;
  audit.nodes.empty() ? certificate.set_function(graph) : certificate.set_graph(graph);
  add_chain_claims(certificate, audit);
  add_graph_claims(certificate, graph, audit.nodes);
  add_share_claims(certificate, audit);
  if (audit.collision && (audit.layers.empty() || !audit.layers[0].collision))
    certificate.add(pair_claim(0, certificate.depth_of(audit.collides_at), *audit.collision));
  if (audit.tuned) certificate.add(lipschitz_claim(*audit.tuned));
  if (audit.steepest) {
    certificate.add(pair_claim(0, certificate.depth_of(graph.last()), *audit.steepest,
                               graph.is_enclosed() ? "least" : "ratio"));
  }
  return certificate;
}

std::optional<Rational> add_lipschitz_claims(Certificate& certificate, const Graph& graph,
                                             const Budget& budget) {
  const std::vector<NodeAudit> nodes = audit_nodes(graph, budget);
  if (nodes.back().unbounded_at) return std::nullopt;
  add_graph_claims(certificate, graph, nodes);
  return nodes.back().stretch;
}

Certificate certify(const Repair& repair) {
  Certificate certificate;
  certificate.set_network(repair.network);
  for (const RepairedLayer& layer : repair.layers) {
    certificate.add(gram_claim(layer.index, 0));
    Json claim = {{"kind", "change"}, {"layer", layer.index}, {"bound", to_string(layer.change)}};
    for (const Unit& unit : layer.original.units)
      claim["weights"].push_back(encode_weights(unit, layer.original.inputs));
    certificate.add(std::move(claim));
  }
  return certificate;
}

void add_radii(Certificate& certificate, const Vector& radii) {
  certificate.add({{"kind", "radius"}, {"radii", encode_row(radii)}});
}

Rational add_drift(Certificate& certificate, const Graph& graph, const Rational& size) {
  const Rational whole = power_of_two_above(size);
  Rational bound = Drift(graph).within(whole);
  if (bound != 0)
    certificate.add({{"kind", "drift"}, {"size", to_string(whole)}, {"bound", to_string(bound)}});
  return bound;
}

Json values_claim(const Coordinates& outputs, const Rational& within) {
  Json claim = {{"kind", "values"}};
  claim["outputs"] = encode_rows(outputs);
  if (within != 0) claim["within"] = to_string(within);
  return claim;
}

}  // namespace hullproof
