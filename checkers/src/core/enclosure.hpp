// Bounds on a graph's true values at some inputs (docs/enclosed-nodes.md, "At a point").
#pragma once

#include "graph.hpp"
#include "pair_ratios.hpp"

namespace hullproof_check {

using Enclosure = std::vector<Interval>;

/// Of values that are known exactly.
Enclosure single_numbers(const std::vector<Rational>& values);

/// Of the last node, for each of these rows. They hold for every true network.
std::vector<Enclosure> enclose(const Stretch& stretch, const Matrix& inputs, const Indices& rows);
std::vector<Enclosure> enclose(const Stretch& stretch, const Matrix& inputs);

/// The enclosures of an enclosed stretch, and the values of the listed weights for any other.
std::vector<Enclosure> enclose_or_evaluate(const Stretch& stretch, const Matrix& inputs);

/// A row for each enclosure, and the largest half of a width.
struct Middles {
  Matrix rows;
  Rational radius;
};
Middles middles_of(const std::vector<Enclosure>& enclosures, std::size_t width);

}  // namespace hullproof_check
