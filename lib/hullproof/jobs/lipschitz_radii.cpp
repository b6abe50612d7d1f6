#include "hullproof/jobs/lipschitz_radii.hpp"

#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/distances/audit/file_stretch.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"

namespace hullproof {

std::vector<bool> keep_classes_by_lipschitz(Certificate& certificate, const Graph& graph,
                                            const Points& points,
                                            std::span<const std::size_t> outputs,
                                            const Rational& eps, const Budget& budget) try {
  std::vector<bool> kept(points.size());
  const std::optional<Rational> constant =
      graph.is_enclosed() ? std::nullopt : add_lipschitz_claims(certificate, graph, budget);
  if (!constant) return kept;
  const Coordinates values = evaluate(graph, points.coordinates(), graph.last(), budget);
  Vector radii =
      certified_radii(values, with_doubts(graph, graph.last(), {0, *constant * *constant}).upper,
                      Drift(graph).at(points.coordinates()));
  for (std::size_t row = 0; row < points.size(); ++row) {
    kept[row] =
        radii[row] > eps && is_one_largest(values.numerators(row), outputs[points.labels()[row]]);
    if (!kept[row]) radii[row] = 0;
  }
  certificate.add(values_claim(values));
  add_radii(certificate, radii);
  return kept;
} catch (const OutOfTime&) {
  return std::vector<bool>(points.size());
}

}  // namespace hullproof
