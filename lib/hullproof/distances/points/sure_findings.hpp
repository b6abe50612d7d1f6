// The searches work on a graph's listed weights, and on the middles of its enclosures. These keep
// only what is true of all values that those allow. They decide in integers, but write no claim.
#pragma once

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/distances/points/distances.hpp"
#include "hullproof/hulls/errors/error_bounds.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The findings are about the points' values at the node. One that the drift could overturn becomes
/// undecided. `errors` is empty, or has an entry a finding; it becomes empty if any is not sure.
/// Margins between enclosures are widened. The result is how far a true value may be from its own.
Rational keep_sure(const Graph& graph, std::size_t node, const Points& points,
                   std::vector<Finding>& findings, std::vector<std::optional<ErrorBounds>>& errors,
                   const Budget& budget);
void keep_sure(const Graph& graph, std::size_t node, const Points& points,
               std::vector<Finding>& findings, const Budget& budget);

/// A lower bound on ‖Δz‖²/‖Δx‖² at the node, from the gaps between the enclosures of two different
/// inputs. Throws OutsideDomain.
Rational sure_ratio(const Graph& graph, std::size_t node, const Vector& first,
                    const Vector& second);

/// For ratios between the middles of enclosures, of which only the first digits mean anything.
void shorten_ratios(Distortion& distortion);

/// Whether the two inputs give the node the same values.
bool surely_collide(const Graph& graph, std::size_t node, const InputPair& pair);

}  // namespace hullproof
