#include "hullproof/jobs/enclosed_comparison.hpp"

#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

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
      Vector& errors = own.error.emplace();
      for (std::size_t k = 0; k < own.exact.size(); ++k) {
        errors.push_back(std::max<Rational>(own.exact[k] - found->outputs.least[k],
                                            found->outputs.most[k] - own.exact[k]));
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
