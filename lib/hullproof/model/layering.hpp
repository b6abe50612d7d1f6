// A file may spell one layer of a chain as several steps, such as a Relu on each sign of a value.
#pragma once

#include "hullproof/model/folding.hpp"

namespace hullproof {

/// Whether no node is a convolution or joins different depths, and the steps of each depth are
/// rectifiers of one slope. The depth of a node is the most steps on a path to it.
bool is_layered(const SteppedGraph& stepped);

/// For such a graph, once it is folded: the graph_of its chain, with a layer for each depth.
/// Nothing if it is that graph already, or if folding has left too much apart.
std::optional<LayeredGraph> regrouped(const SteppedGraph& stepped);

}  // namespace hullproof
