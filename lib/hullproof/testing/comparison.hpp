// Are another implementation's outputs those of a correct float run?
#pragma once

#include <optional>

#include "hullproof/exact/precision.hpp"
#include "hullproof/floats/error_bound.hpp"
#include "hullproof/floats/probabilities.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// One given output beside the exact one.
struct Deviation {
  std::size_t row = 0;
  std::size_t output = 0;
  Rational given;
  Rational exact;
  Rational bound;

  Rational error() const { return abs(given - exact); }
  bool within_bound() const { return error() <= bound; }
  /// By error over bound, where the bound may be zero.
  bool is_worse_than(const Deviation& other) const;
};

struct ChangedClass {
  std::size_t row;
  std::size_t exact;
  std::size_t given;
};

struct Comparison {
  /// The worst output of each row that is outside its bound.
  std::vector<Deviation> outside;
  std::optional<Deviation> worst;
  /// Rows whose largest given output is not a largest exact one. Within the bound that is no fault.
  std::vector<ChangedClass> changed;
  /// Rows without a bound, as a run may overflow there or the budget ran out.
  Rows unbounded;

  /// Nothing if no row is outside but some are unbounded.
  std::optional<bool> passed() const;
};

/// The exact outputs and their bounds at each input. Rows that the budget does not reach are empty.
std::vector<BoundedOutputs> bounded_outputs(const Graph& program, const Coordinates& inputs,
                                            Precision precision, const Budget& budget = {});

/// With an activation, `given` are its results, each of which may be off by `tolerance` besides.
/// A Deviation is then in those terms, and its `exact` is good to 30 digits.
Comparison compared(const std::vector<BoundedOutputs>& bounds, const Coordinates& given,
                    LastActivation activation = LastActivation::none,
                    const Rational& tolerance = 0);

/// Whether more rows are nearer to the activation's results than to the exact outputs. If `given`
/// has fewer columns, they are the last ones.
bool are_activated(const std::vector<BoundedOutputs>& bounds, const Coordinates& given,
                   LastActivation activation);

}  // namespace hullproof
