#include "hullproof/certificate/specimen_claims.hpp"

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"

namespace hullproof {
namespace {

/// The distance between two points is the margin between their hulls.
void add_class_distances(Certificate& certificate, const Points& points) {
  for (std::uint32_t j = 0; j < points.size(); ++j) {
    for (std::uint32_t i = 0; i < j; ++i) {
      if (points.labels()[i] == points.labels()[j]) continue;
      Vector difference = points.coordinates().point(i);
      const Vector other = points.coordinates().point(j);
      for (std::size_t k = 0; k < other.size(); ++k) difference[k] -= other[k];
      const Rational squared = dot(difference, difference);
      certificate.add(
          margin_claim(row_set({i}), row_set({j}),
                       {squared, squared, over_common_denominator(difference).numerators,
                        single_point(i), single_point(j)}));
    }
  }
}

Certificate certify_network(const Specimen& it) {
  if (it.proof) return certify(it.points, *it.proof);
  if (!it.network) return Certificate(it.points);
  Certificate certificate = certify(graph_of(*it.network), it.audit.value());
  certificate.set_points(it.points);
  certificate.add(values_claim(evaluate(*it.network, it.points.coordinates())));
  for (const auto& [layer, rank] : it.ranks) {
    Json claim = gram_claim(layer, it.audit->layers[layer].penalty);
    claim["rank"] = rank;
    certificate.add(std::move(claim));
  }
  for (const auto& [depths, pair] : it.steep_pairs)
    certificate.add(pair_claim(depths.first, depths.second, pair));
  if (it.collision) certificate.add(pair_claim(0, it.depth, *it.collision));
  add_distances(certificate, it.points,
                {it.depth, it.distortion, it.image_findings.value_or(std::vector<Finding>())});
  return certificate;
}

}  // namespace

Certificate certify(const Specimen& it) {
  Certificate certificate = certify_network(it);
  for (const auto* findings : {&it.pairs, &it.against_the_rest, &it.margins}) {
    if (*findings) add_findings(certificate, it.points, **findings);
  }
  if (it.class_distance) add_class_distances(certificate, it.points);
  if (it.structure) add_structure(certificate, it.points, *it.structure);
  for (const auto* fewest : {&it.sequential, &it.minimal}) {
    if (*fewest) add_fewest_parts(certificate, it.points, **fewest);
  }
  // A conjecture about the sizes alone still gets a certificate that holds its instance.
  if (!certificate.has_claims()) add_class_distances(certificate, it.points);
  return certificate;
}

}  // namespace hullproof
