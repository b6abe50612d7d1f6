// From the scores that a graph gives to the outputs of its file.
#pragma once

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// Whether the file's output comes through a Softmax or a Sigmoid, which the graph leaves off.
bool ends_in_curve(const StoredGraph& stored);
/// "the scores before the last Softmax", or before the label.
std::string scores_phrase(const StoredGraph& stored);

/// The file's outputs, where each score is within its error, and the activation within `tolerance`.
/// A label has no such form, and gives the scores.
std::vector<Enclosed> enclosed_outputs(const StoredGraph& stored, const Vector& scores,
                                       const Vector& errors, const Rational& tolerance = 0);
/// The same for exact scores. Irrational outputs are cut to 20 digits.
Vector file_outputs(const StoredGraph& stored, const Vector& scores);

}  // namespace hullproof
