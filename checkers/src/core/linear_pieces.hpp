// A few values of one node as a function of a few values of an earlier one, which is linear piece
// by piece.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "graph.hpp"

namespace hullproof_check {

class PiecewiseLinear {
 public:
  /// The coefficients that are not 0. Variable 0 is the constant 1, and the inputs come next.
  using Form = std::map<std::size_t, Rational>;

  /// Rejects unless these values of node `to` depend on those of node `from` alone, through affine
  /// nodes, rectifiers and largest nodes. The inputs are in increasing order.
  PiecewiseLinear(const Graph& graph, std::size_t from, const Indices& inputs, std::size_t to,
                  const Indices& outputs);

  /// Calls visit(outputs) for each piece that has an interior, with forms in the inputs.
  void for_pieces(const std::function<void(const std::vector<Form>&)>& visit) const;

  bool operator<(const PiecewiseLinear& other) const {
    return std::tie(inputs_, maxima_, outputs_) <
           std::tie(other.inputs_, other.maxima_, other.outputs_);
  }

 private:
  class Unfolding;
  /// The forms of `cell` are positive, and `known` has the first variables as forms in the inputs.
  void descend(const std::set<Form>& cell, std::vector<Form>& known,
               const std::function<void(const std::vector<Form>&)>& visit) const;

  std::size_t inputs_;
  /// Each further variable is the largest of some forms in the earlier ones.
  std::vector<std::vector<Form>> maxima_;
  std::vector<Form> outputs_;
};

}  // namespace hullproof_check
