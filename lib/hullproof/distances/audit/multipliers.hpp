// The floating-point search behind the Lipschitz bound.
#pragma once

#include <optional>

#include "hullproof/distances/audit/layer_matrix.hpp"

namespace hullproof {

/// The diagonal of Λ for each layer; empty for a linear one.
using Multipliers = std::vector<Eigen::VectorXd>;

/// Near the best multipliers of the semidefinite program, as far as the budget allows.
Multipliers tune_multipliers(const std::vector<LayerMatrix>& layers, const Budget& budget);

struct MetricChain {
  Multipliers multipliers;
  /// The metric on each layer's outputs; the last is the identity.
  std::vector<Eigen::MatrixXd> metrics;
  double squared_bound = 0;
};

/// The least metrics that the multipliers allow, from the output backwards. Each layer's
/// multipliers grow by the factor 1 + `inflation` over the next one's, and by more if they must.
/// Every inequality holds with the relative room `slack`. Nothing if doubles do not suffice.
std::optional<MetricChain> metric_chain(const std::vector<LayerMatrix>& layers,
                                        const Multipliers& multipliers, double inflation,
                                        double slack);

}  // namespace hullproof
