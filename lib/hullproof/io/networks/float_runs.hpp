// Which float runs of a file a proof about its graph can cover.
#pragma once

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

constexpr const char* runs_left_out =
    "the float runs that are covered round each product and sum, in any order; products in TF32 or "
    "bfloat16, and convolutions by Winograd's method or an FFT, are not among them";

struct FloatRuns {
  /// The precision that was asked for, or that of the file's own narrower tensors. Its runs include
  /// all wider ones. Nothing in real arithmetic, or with an obstacle.
  std::optional<Precision> covered = {};
  /// Why no proof covers the runs that were asked for, if none does.
  std::optional<std::string> obstacle = {};
};

/// The network with the nodes that a proof about its float runs needs, if it lacks any and can get
/// them. `ulps` is as in ModelReading, and without `scores` the runs go on through a last
/// activation.
std::optional<StoredGraph> spelled_for_runs(const StoredGraph& stored, bool scores,
                                            std::optional<std::size_t> ulps);

/// Of the whole file, or with `scores` of its nodes up to those.
FloatRuns float_runs(const StoredGraph& stored, std::optional<Precision> asked, bool scores);
/// The type below this precision to which a Cast of the file rounds, if there is one.
std::optional<std::string> narrowing_below(const StoredGraph& stored, Precision precision);

/// The graph on which claims about regions in this precision are made: the program, after a node
/// that rounds the input if the output could otherwise hold an input as it is. A node's formula is
/// known only where its run in this precision is one of the file.
Graph float_program(const StoredGraph& stored, Precision precision);

}  // namespace hullproof
