// A cascade's last hidden layer has a unit for each part, and at one point nearly all of them are
// off in every float run. Those add no error, and neither does anything that only they read.
#pragma once

#include <map>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The rows of `inputs`, by the units of the last hidden layer that some run may leave above 0
/// there. No input exceeds `magnitudes`. Rows that the budget does not reach are left out. Nothing
/// unless all hidden layers are `relu` ones, there are two or more, and no run can overflow.
std::optional<std::map<Rows, Rows>> rows_by_live_units(const Network& network,
                                                       const Coordinates& inputs,
                                                       const Coordinates& magnitudes,
                                                       Precision precision, const Budget& budget);

}  // namespace hullproof
