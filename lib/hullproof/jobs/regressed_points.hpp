#pragma once

#include "hullproof/jobs/steps.hpp"

namespace hullproof {

/// The file as `logistic` reads it, with an intercept or without, if that gives the certificate's
/// points. The notices of `steps` are then those of that reading.
std::optional<Inputs> regressed_points(InputFile& file, const DataSource& source,
                                       const Certificate& certificate, bool labelled, Steps& steps);

}  // namespace hullproof
