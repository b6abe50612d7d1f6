// Proofs that compare the squared distance at a node with that at one further back. All but the
// last read their key of a claim.
#pragma once

#include "graph.hpp"

namespace hullproof_check {

/// The squared distance is at most, or at least, `factor` times that at node `from`.
struct SpanBound {
  std::size_t from;
  Rational factor;
};

SpanBound most_by_pieces(const Graph& graph, std::size_t node, const Object& claim);
SpanBound least_by_pieces(const Graph& graph, std::size_t node, const Object& claim);
SpanBound most_by_linear(const Graph& graph, std::size_t node, const Object& claim);
SpanBound least_by_linear(const Graph& graph, std::size_t node, const Object& claim);
/// For the roots of the values of `sums`, which must be weighted sums of squares.
SpanBound most_by_lengths(const Graph& graph, std::size_t sums);

}  // namespace hullproof_check
