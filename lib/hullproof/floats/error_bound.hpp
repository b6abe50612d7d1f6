// How far a float run of a network can be from the real function, in any order of summation.
#pragma once

#include <optional>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Units whose errors were followed back through the signed weights, as far as the node `from`.
struct Tightening {
  std::size_t node;
  std::size_t from;
  Rows units;
};

struct BoundedOutputs {
  Vector exact;
  /// For each output, the largest error of a run that rounds to nearest in the given precision or
  /// a wider one, with or without fused steps and subnormal numbers. Nothing if a run may overflow.
  std::optional<Vector> error;
  /// What the checker needs to reach the same bounds.
  std::vector<Tightening> tightened = {};
};

/// The bounds are computed in doubles, with room for their own rounding and for the checker's.
class ErrorBound {
 public:
  /// A fraction of a second.
  static constexpr double ample_products = 2e8;

  /// Throws InputError unless the program describes float runs.
  ErrorBound(Graph program, Precision precision);

  /// A run may round the inputs first. Following errors back takes a fixed multiple of the products
  /// of one run, or `most_products` if that is less. Safe to call from several threads.
  BoundedOutputs at(const Coordinates& inputs, std::size_t row,
                    double most_products = ample_products) const;
  /// The same, following back every output and nothing else.
  BoundedOutputs at_outputs_only(const Coordinates& inputs, std::size_t row) const {
    return bounded(inputs, row, std::nullopt);
  }
  /// One bound for all inputs whose magnitudes are at most those of the first row.
  std::optional<Vector> within(const Coordinates& magnitudes) const;

 private:
  class Pass;
  struct NearMap {
    std::vector<double> values;
    double largest;
  };

  BoundedOutputs bounded(const Coordinates& inputs, std::size_t row,
                         std::optional<double> budget) const;

  Graph program_;
  Precision precision_;
  /// By node and operand.
  std::vector<std::vector<NearMap>> weights_;
  std::vector<std::vector<double>> biases_;
  std::vector<bool> is_rectified_;
  /// The first node that mixes values. Following errors further back than that gains nothing.
  std::size_t first_sum_ = 0;
  /// The work of one run.
  double products_ = 0;
};

}  // namespace hullproof
