// The changes of a node between two inputs of a branch, as linear forms in the change of the input
// and in one more variable for each loose place (docs/pair-proofs.md, "The model").
#pragma once

#include "grid_bounds.hpp"
#include "pair_ratios.hpp"

namespace hullproof_check {

/// A graph without its biases, through which changes pass as values do through the graph itself.
/// Its last node is a stand-in for the cases that a region claim has there.
Graph without_biases(Graph graph);

/// What a claim about pairs of inputs fixes for all its branches.
struct ChangeProblem {
  /// Its graph has no biases, and its box holds each change of the input that the claim compares,
  /// scaled so that the largest magnitude is 1.
  const Problem& unit;
  const Grid& grid;
  std::size_t node;
};

/// All numbers count in steps of the grid.
struct ChangeModel {
  struct Row {
    /// On the inputs, and then on the loose places.
    std::vector<std::int64_t> weights;
    /// The form misses its value by at most this times the largest change of an input.
    std::int64_t error;
  };

  std::size_t inputs;
  /// Of the values that were asked for.
  std::vector<Row> changes = {};
  /// By loose place: a form whose magnitude is at least that of its variable.
  std::vector<Row> limits = {};
};

/// `loose` is in increasing order. Rejects if any other place has more than one slope.
ChangeModel model_changes(const ChangeProblem& problem, const GridBounds& branch,
                          const std::vector<Place>& loose, const Indices& values);
/// The change of a value for a change of the input that is the upper corner of the box, by
/// intervals in fractions.
Interval change_by_intervals(const ChangeProblem& problem, const GridBounds& branch,
                             const std::vector<Place>& loose, std::size_t value);

}  // namespace hullproof_check
