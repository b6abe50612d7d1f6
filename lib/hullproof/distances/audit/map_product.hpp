// Bounds on the singular values of a map together with the padding before it: the `linear` of
// docs/certificate.md. They are sharp for orthogonal convolutions.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The squared distance at a node is at most, or at least, `factor` times that at `from`.
struct LinearProof {
  std::size_t from = 0;
  Rational factor = 0;
  /// Of L, which may have none.
  std::vector<std::vector<Term>> rows = {};
};

/// An affine node with one operand, and the nodes before it that only pad, move or scale values.
class MapProduct {
 public:
  MapProduct(const Graph& graph, std::size_t node);

  std::size_t from() const { return from_; }
  std::size_t rows() const { return maps_.front().rows(); }
  std::size_t columns() const { return maps_.back().columns(); }

  // These two take the checker's work off `steps`, and give nothing if that is too much. They throw
  // OutOfTime.

  std::optional<LinearProof> most(double& steps, const Budget& budget) const;
  /// Nothing unless the factor is positive.
  std::optional<LinearProof> least(double& steps, const Budget& budget) const;

 private:
  std::size_t from_;
  /// The last that is applied comes first.
  std::vector<LinearMap> maps_;
};

}  // namespace hullproof
