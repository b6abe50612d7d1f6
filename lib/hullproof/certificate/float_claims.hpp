// Claims about float runs (docs/certificate.md). The certificate's graph or network must be the
// program that the bounds were computed for.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/testing/comparison.hpp"

namespace hullproof {

/// The bounds of the rows that have one. With `given` outputs, also which rows are outside them.
void add_rounding(Certificate& certificate, const std::vector<BoundedOutputs>& bounds,
                  Precision precision, const Coordinates* given = nullptr);
/// That every run classifies all of the points but the unsafe ones, if any is left.
void add_float_classification(Certificate& certificate, const Points& points, Precision precision,
                              const Rows& unsafe);

}  // namespace hullproof
