#include "hullproof/certificate/construction_claims.hpp"

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"

namespace hullproof {
namespace {

/// The network is 1 on the class of this name, and 0 on the other points.
Certificate certify_indicator(const Points& points, const std::string& name,
                              const Network& network) {
  Certificate certificate(points);
  certificate.set_network(network);
  Json outputs;
  for (const std::uint32_t label : points.labels()) {
    outputs.push_back(points.class_names()[label] == name ? "1" : "0");
  }
  certificate.add({{"kind", "values"}, {"outputs", std::move(outputs)}});
  return certificate;
}

}  // namespace

Certificate certify(const Points& points, std::uint32_t label, const Indicator& indicator) {
  if (const auto* network = std::get_if<Network>(&indicator)) {
    return certify_indicator(points, points.class_names()[label], *network);
  }
  const auto& overlap = std::get<Overlap>(indicator);
  Certificate certificate(points);
  certificate.add(overlap_claim(class_set({label}), row_set(overlap.second.rows), overlap));
  return certificate;
}

Certificate certify(const Circuit& circuit) {
  return certify_indicator(circuit.table, "1", circuit.network);
}

Certificate certify(const Network& network, const Ray& ray) {
  Certificate certificate;
  certificate.set_network(network);
  certificate.add({{"kind", "ray"},
                   {"origin", encode_row(ray.origin)},
                   {"direction", encode_row(ray.direction)},
                   {"winner", ray.winner},
                   {"growth", to_string(ray.growth)}});
  return certificate;
}

Certificate certify(const Network& network, const Points& points, const AdversarialPair& pair) {
  Certificate certificate(points);
  certificate.set_network(network);
  const Coordinates inputs(std::vector<Vector>{pair.point, pair.moved});
  const Coordinates outputs = evaluate(network, inputs);
  certificate.add(
      {{"kind", "values"}, {"inputs", encode_rows(inputs)}, {"outputs", encode_rows(outputs)}});
  const Rational ratio =
      squared_distance(outputs.point(0), outputs.point(1)) / pair.distance_squared;
  certificate.add(pair_claim(0, network.layers.size(), {pair.point, pair.moved, ratio}));
  return certificate;
}

}  // namespace hullproof
