// The one copy of a graph in floats, on which bounds, attacks and the search for steep inputs work.
#pragma once

#include <memory>

#include "hullproof/engine/float_map.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

std::vector<double> doubles_of(const Vector& values);

struct FloatOperand : FloatMap {
  FloatOperand(const Operand& operand, long exponent);

  std::size_t node;
  /// The largest magnitude of a weight. It is 0 only if all are.
  double largest = 0;
  /// Half the step to which the checker's grid rounds the weights; 0 if that changes none.
  double rounding = 0;
  /// The most weights of a filter that are not 0.
  std::size_t terms = 0;
};

struct FloatNode {
  /// `exponents` has one for each node so far, and the values are those over 2^exponent.
  explicit FloatNode(Node given, std::span<const long> exponents = {});
  FloatNode(const FloatNode&) = delete;

  Node node;
  std::size_t width;
  /// Each is null unless its operation is one.
  const Nonlinear* nonlinear;
  const Maximum* maximum = node.as<Maximum>();
  const EnclosedOperation* enclosed = node.as<EnclosedOperation>();
  const Outlined* outlined = node.as<Outlined>();
  /// These are of an affine node, and else empty or 0.
  std::vector<FloatOperand> operands;
  std::vector<double> bias;
  std::size_t roundings = 0;
  double doubt = 0;
};

/// Copies share their nodes.
class FloatGraph {
 public:
  explicit FloatGraph(const Graph& graph);
  /// Divides each node by a power of two that keeps its values near those of the input, whatever
  /// the size of the weights. `exponent` receives that of the output.
  FloatGraph(const Graph& graph, long& exponent);

  void add(Node node) { nodes_.push_back(std::make_shared<const FloatNode>(std::move(node))); }

  const FloatNode& operator[](std::size_t v) const { return *nodes_[v]; }
  std::size_t size() const { return nodes_.size(); }
  std::size_t inputs() const { return nodes_[0]->width; }

  /// A batch for each node.
  template <class T>
  std::vector<Batch<T>> batches(std::size_t lanes) const;

  // The passes return their work, as a FloatMap does.

  /// Works out each node's values from the input's.
  template <class T>
  std::size_t run(std::vector<Batch<T>>& values) const;
  /// Works out the rates at which those change, from the input's rates.
  std::size_t push_rates(const std::vector<Batch<double>>& values,
                         std::vector<Batch<double>>& rates) const;
  /// Passes the gradient on one node to those that it reads, by adding to theirs.
  template <class T>
  std::size_t pull_gradient(std::size_t v, const std::vector<Batch<T>>& values,
                            std::vector<Batch<T>>& gradients) const;

 private:
  std::vector<std::shared_ptr<const FloatNode>> nodes_;
};

}  // namespace hullproof
