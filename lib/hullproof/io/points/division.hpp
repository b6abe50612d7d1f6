#pragma once

#include "hullproof/io/points/points_file.hpp"

namespace hullproof {

/// Applies `options.divide`, and notes it. With `options.as` each quotient is rounded, as a float
/// program's would be. Throws InputError unless the divisor is positive.
Coordinates divided(Coordinates coordinates, const ReadOptions& options);

}  // namespace hullproof
