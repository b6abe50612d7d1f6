// A layer that keeps distances does so as a whole. Its bounds are lost if its halves, such as the
// maxima and the minima of MaxMin, go their own ways into the next weights.
#pragma once

#include "hullproof/model/folding.hpp"

namespace hullproof {

/// The same function, with steps that keep such layers whole when it is folded. The node at which
/// the ways through a layer meet is that layer's end. Filters in opposite pairs before a rectifier
/// become one of each pair, and a node of both signs. A chain of dense layers stays as it is.
SteppedGraph with_whole_layers(const SteppedGraph& stepped);

}  // namespace hullproof
