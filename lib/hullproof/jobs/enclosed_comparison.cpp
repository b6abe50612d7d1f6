#include "hullproof/jobs/enclosed_comparison.hpp"

#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/floats/enclosed_run.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A proof's grid is about as coarse as float32, so its bounds alone would pass a run in float32
/// for one in float64.
void narrow_by_intervals(const Graph& program, const Vector& input, Box& runs) {
  const std::optional<Box> own = enclose_runs(program, input, Precision::float64);
  for (std::size_t k = 0; own && k < runs.least.size(); ++k) {
    runs.least[k] = std::max(runs.least[k], own->least[k]);
    runs.most[k] = std::min(runs.most[k], own->most[k]);
  }
}

}  // namespace

std::vector<BoundedOutputs> enclose_outputs(const RegionSearch& search, const Coordinates& inputs,
                                            Caution caution, const Budget& budget,
                                            Certificate& certificate) {
  const Graph& graph = search.graph();
  const EnclosedImages images = in_decimals(enclose(graph, inputs, graph.last(), budget));
  certificate.add(values_claim(images.middles, images.radius));
  std::vector<BoundedOutputs> bounds(inputs.size());
  std::vector<nlohmann::json> claims(inputs.size());
  parallel_for(inputs.size(), [&](std::size_t row) {
    BoundedOutputs& own = bounds[row];
    own.exact = images.middles.point(row);
    const Box point{inputs.point(row), inputs.point(row)};
    try {
      const auto found = search.bound_outputs({point}, budget, caution);
      if (!found) return;
      Box runs = found->outputs;
      if (search.precision() == Precision::float64) narrow_by_intervals(graph, point.least, runs);
      Vector& errors = own.error.emplace();
      for (std::size_t k = 0; k < own.exact.size(); ++k) {
        errors.push_back(
            std::max<Rational>(own.exact[k] - runs.least[k], runs.most[k] - own.exact[k]));
      }
      claims[row] = region_claim({point, found->cases}, found->proof, search.precision());
    } catch (const OutOfTime&) {
      // The row stays without a bound.
    }
  });
  for (nlohmann::json& claim : claims) {
    if (!claim.is_null()) certificate.add(std::move(claim));
  }
  return bounds;
}

}  // namespace hullproof
