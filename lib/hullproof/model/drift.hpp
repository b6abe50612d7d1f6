// A graph lists irrational weights rounded, with a doubt. Its true values then drift from those
// that the listed weights give, and this bounds how far (docs/certificate.md, "Doubts"). From an
// enclosed node on, it bounds how far they are from what `evaluate` gives.
#pragma once

#include "hullproof/model/graph.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

class Drift {
 public:
  /// Of the values of the nodes up to `last`, or of all; if one is enclosed, of the last alone.
  /// It refers to the graph.
  Drift(const Graph& graph, std::size_t last);
  explicit Drift(const Graph& graph) : Drift(graph, graph.last()) {}

  /// At any input with no magnitude above `size`. It is 0 without doubts, and at least the
  /// checker's bound. It is for graphs that are not enclosed.
  Rational within(Rational size) const;
  Rational at(const Vector& input) const;
  Rational at(const Coordinates& inputs) const;

 private:
  struct Step {
    Integer gain;
    Integer offset;
    Rational doubt;
  };

  const Graph& graph_;
  std::size_t last_;
  std::vector<Step> steps_;
};

/// Whether the case is met for all outputs within the box, or within `drift` of these.
bool is_met_throughout(const Case& conditions, const Vector& input, const Box& outputs);
bool is_met_despite(const Rational& drift, const Case& conditions, const Vector& input,
                    const Vector& output);

Rational largest_magnitude(const Vector& values);
Rational largest_magnitude(const Coordinates& points);
/// A whole number that no row's sum of magnitudes exceeds.
Integer gain_of(const LinearMap& map);
/// The doubt of a node after `inner`, which it read through `map`, has been merged into it.
Rational merged_doubt(const Rational& doubt, const LinearMap& map, const Affine& inner);
/// At least the value, which is not negative, and less than four times that. It keeps doubts short.
Rational power_of_two_above(const Rational& value);

}  // namespace hullproof
