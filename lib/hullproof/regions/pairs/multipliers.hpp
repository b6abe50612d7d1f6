// Bounds on Euclidean distances from a model of changes: one multiplier for each loose place makes
// a sum of squares positive. This is LipSDP (Fazlyab et al., 2019) with the stable units solved
// out.
#pragma once

#include <optional>

#include "hullproof/regions/pairs/change_model.hpp"

namespace hullproof {

struct SquaresBound {
  /// On ‖Δz‖²/‖Δx‖², with room for the checker's roundings.
  double bound;
  /// As the token `d` lists them. Each has twelve bits.
  std::vector<double> multipliers;
};

/// Nothing if no multipliers were found. The tuning ends early once the bound is below `enough`.
std::optional<SquaresBound> most_stretch(const ChangeModel& model, double enough,
                                         const Budget& budget);
/// With a `span`, each change of the input is a combination of its columns. Without `is_most` it is
/// a lower bound above 0.
std::optional<SquaresBound> bound_squares(const ChangeModel& model, bool is_most,
                                          const std::optional<Eigen::MatrixXd>& span,
                                          const Budget& budget);

}  // namespace hullproof
