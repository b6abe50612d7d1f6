#pragma once

#include <string>

#include "hullproof/model/points.hpp"

namespace hullproof {

/// CSV without a header: the exact coordinates, then the label.
std::string csv_text(const Points& points);

}  // namespace hullproof
