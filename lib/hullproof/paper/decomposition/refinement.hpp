#pragma once

#include "hullproof/paper/decomposition/draft.hpp"

namespace hullproof {

/// Splits parts until none overlaps a part of another class. Parts of the class `whole` are never
/// split. Where splitting cannot help, it returns an overlap with a single point on one side:
/// `first` is in the class that comes first. Throws OutOfTime.
std::optional<Overlap> refine(const Cloud& cloud, Draft& draft, std::optional<std::uint32_t> whole,
                              const Budget& budget);

}  // namespace hullproof
