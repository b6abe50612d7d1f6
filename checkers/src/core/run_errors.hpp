// How far every float run of a graph can be from its exact values (docs/certificate.md).
#pragma once

#include <any>
#include <map>

#include "floats.hpp"

namespace hullproof_check {

/// Units whose errors are followed back through the signed weights, as far as the node `from`.
struct Tightening {
  std::size_t node;
  std::size_t from;
  Indices units;
};

constexpr long word_bits = 52;

/// Numbers of at most 52 bits, times 2^exponent. So 2²² products of two of them fit in 128 bits.
struct Words {
  std::vector<std::int64_t> cells;
  long exponent = 0;
};

/// The fractions, rounded away from 0.
Words words_of(const std::vector<Integer>& numerators, const Integer& denominator = 1);

/// The error of one unit, as a linear form in the errors of earlier and earlier nodes.
class ErrorForm {
 public:
  struct Share {
    std::vector<Int128> sums;
    long exponent;
  };

  explicit ErrorForm(const Graph& graph) : graph_(graph) {}
  /// More coefficients on a node, as multiples of 2^exponent. They are 0 at first.
  Int128* add_share(std::size_t node, long exponent);

  /// The coefficients on the node at work, and the shares of that and the earlier ones.
  Words own;
  std::map<std::size_t, std::vector<Share>, std::greater<>> pending;

 private:
  const Graph& graph_;
};

/// A bound is an integer multiple of a step below the smallest float, and every division rounds up.
class ErrorPass {
 public:
  /// For each unit of a node: its exact value's magnitude, its error, and the part of that error
  /// which arises at this node.
  struct Bounds {
    std::vector<Integer> magnitudes;
    std::vector<Integer> errors;
    std::vector<Integer> local;
  };
  struct Kept {
    /// Bounds on the magnitudes of a run's values.
    Words reach;
    Words errors;
    Words local;
    Integer total;
  };

  ErrorPass(const Graph& graph, const Floats& floats, const std::vector<std::any>& by_node,
            const std::vector<Matrix>& values);
  std::optional<std::vector<Rational>> run(const std::vector<Tightening>& tightenings);

  /// The binary places of a bound.
  long point() const { return top + digits; }
  bool is_finite(const Integer& bound) const;
  Integer one_rounding(const Integer& magnitude) const;
  /// Whether the node's exact values are given. Otherwise its operation bounds their magnitudes.
  bool is_known(std::size_t v) const { return v < values_.size(); }

  const std::vector<std::any>& prepared;
  long digits;
  long top;
  std::vector<Bounds> bounds;
  std::vector<Kept> kept;

 private:
  void start(std::size_t v);
  Integer followed(std::size_t last, std::size_t unit, std::size_t from) const;

  const Graph& graph_;
  const std::vector<Matrix>& values_;
};

class RunErrors {
 public:
  RunErrors(const Graph& graph, Floats floats);

  /// A bound for each output, from the exact values of every node at one input. `tightenings` are
  /// in increasing order of node. Nothing if a run may overflow.
  std::optional<std::vector<Rational>> at(const std::vector<Matrix>& values,
                                          const std::vector<Tightening>& tightenings) const;
  /// The same for all inputs whose magnitudes are at most those of one row.
  std::optional<std::vector<Rational>> within(const Matrix& magnitudes) const {
    return at({magnitudes}, {});
  }

 private:
  const Graph& graph_;
  Floats floats_;
  /// By node, from its operation's `for_runs`.
  std::vector<std::any> prepared_;
};

}  // namespace hullproof_check
