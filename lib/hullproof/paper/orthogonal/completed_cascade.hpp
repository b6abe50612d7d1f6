// The steps of `orthogonalize` that the search for a wide margin takes too. All throw OutOfTime.
#pragma once

#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"

namespace hullproof {

/// The first point at which an output has the wrong sign.
std::optional<std::size_t> misclassified(const Network& network, const Points& points,
                                         const Budget& budget);

/// Each hidden layer with the units of `orthogonal_completion`, if it gives them, and
/// bidirectional. They come after the layer's own, so that the next can read a `relu` layer where
/// it did before.
std::optional<Network> completed(Network network, int bits, const Budget& budget);

/// `orthogonalize` without the distances.
OrthogonalCascade unmeasured_cascade(const Network& classifier, const Points& points,
                                     const Budget& budget, const std::vector<Part>& parts = {});

}  // namespace hullproof
