// A figure's file says which figure it is. So a folder can be cleared of an earlier report's
// figures, and of nothing else.
#pragma once

#include "hullproof/report/report.hpp"

namespace hullproof {

void mark_with_name(Figure& figure);
/// Removes the figures that still have their own names, but for these. Returns how many.
std::size_t remove_other_figures(const std::string& folder, const std::vector<Figure>& figures);

}  // namespace hullproof
