#pragma once

#include <string>

#include "hullproof/model/points.hpp"

namespace hullproof {

/// In quotes, if a reader could take it for something else.
std::string csv_cell(const std::string& text);
/// CSV without a header: the exact coordinates, then the label.
std::string csv_text(const Points& points);

}  // namespace hullproof
