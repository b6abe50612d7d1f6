// A runtime may compute several steps of a file as one.
#pragma once

#include "hullproof/model/folding.hpp"

namespace hullproof {

/// The program with spare roundings, which cover a run that moves a scaling into the weights of a
/// product before or after it, or that starts a product's sum with values that later steps add.
Graph with_fusion(const SteppedGraph& stepped);

}  // namespace hullproof
