#pragma once

#include <cpp11/list.hpp>

#include "hullproof/model/points.hpp"

namespace hullproof::r {

/// From the list that `points_of` makes in R/points.R. A double means its exact value.
Points points_of(const cpp11::list& given);

}  // namespace hullproof::r
