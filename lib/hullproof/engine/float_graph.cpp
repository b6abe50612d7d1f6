#include "hullproof/engine/float_graph.hpp"

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <numeric>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A filter of the map has a length of about 2 to this power.
long typical_exponent(const LinearMap& map) {
  const Weights& exact = map.weights();
  const long top =
      static_cast<long>(exact.bits()) - static_cast<long>(bit_length(exact.denominator()));
  const std::vector<double> weights = exact.doubles(-top);
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  return squares > 0 ? top + std::lround(std::log2(squares / map.filters()) / 2) : 0;
}

}  // namespace

std::vector<double> doubles_of(const Vector& values) {
  std::vector<double> result;
  result.reserve(values.size());
  for (const Rational& value : values) result.push_back(value.get_d());
  return result;
}

FloatOperand::FloatOperand(const Operand& operand, long exponent)
    : FloatMap(operand.map, exponent), node(operand.node) {
  const Weights& own = exact.weights();
  for (std::size_t i = 0; i < exact.filters(); ++i) {
    std::size_t count = 0;
    for (std::size_t k = exact.filter_start(i); k < exact.filter_start(i + 1); ++k) {
      if (own.is_zero(k)) continue;
      largest = std::max({largest, std::abs(weights[k]), DBL_MIN});
      ++count;
    }
    terms = std::max(terms, count);
  }
  int top = 0;
  std::frexp(largest, &top);
  // Doubles would take 1 + 10^−20 for a multiple of the step.
  const Integer grain = Rational(power_of_two(top - 30) * own.denominator()).get_num();
  Integer spare;
  for (std::size_t k = 0; k < weights.size() && grain != 1 && rounding == 0; ++k) {
    if (mpz_divisible_p(own.numerator(k, spare).get_mpz_t(), grain.get_mpz_t()) == 0)
      rounding = std::ldexp(1, top - 31);
  }
}

FloatNode::FloatNode(Node given, std::span<const long> exponents)
    : node(std::move(given)), width(node.width), nonlinear(node.as<Nonlinear>()) {
  const auto* affine = node.as<Affine>();
  if (affine == nullptr) return;
  const long own = exponents.empty() ? 0 : exponents.back();
  for (const Operand& operand : affine->operands)
    operands.emplace_back(operand, exponents.empty() ? 0 : exponents[operand.node] - own);
  bias = doubles_of(affine->bias);
  for (std::size_t i = 0; i < bias.size() && !exponents.empty(); ++i)
    bias[i] = clamped_double(affine->bias[i] * power_of_two(-own));
  roundings = affine->roundings.value_or(0);
  doubt = affine->doubt.get_d();
}

FloatGraph::FloatGraph(const Graph& graph) : nodes_(graph.size()) {
  parallel_for(size(),
               [&](std::size_t v) { nodes_[v] = std::make_shared<const FloatNode>(graph[v]); });
}

FloatGraph::FloatGraph(const Graph& graph, long& exponent) {
  std::vector<long> exponents;
  for (const Node& node : graph.nodes()) {
    const auto of_sum = [&](const Affine& sum) {
      long most = sum.operands.empty() ? 0 : LONG_MIN;
      for (const auto& [u, map] : sum.operands)
        most = std::max(most, exponents[u] + typical_exponent(map));
      return most;
    };
    exponent = node.match([](const Input&) { return 0L; }, of_sum,
                          [&](const Nonlinear& own) { return exponents[own.source]; });
    exponents.push_back(exponent);
  }
  // A maximum commutes with a scaling, but another operation needs its true values.
  if (graph.is_enclosed()) std::ranges::fill(exponents, exponent = 0);
  for (std::size_t v = 0; v < graph.size(); ++v)
    nodes_.push_back(
        std::make_shared<const FloatNode>(graph[v], std::span(exponents).first(v + 1)));
}

template <class T>
std::vector<Batch<T>> FloatGraph::batches(std::size_t lanes) const {
  std::vector<Batch<T>> all;
  all.reserve(size());
  for (const auto& node : nodes_) all.emplace_back(node->width, lanes);
  return all;
}

template <class T>
std::size_t FloatGraph::run(std::vector<Batch<T>>& values) const {
  std::size_t work = 0;
  for (std::size_t v = 1; v < size(); ++v) {
    const FloatNode& node = *nodes_[v];
    if (node.nonlinear != nullptr) node.nonlinear->run(values[node.nonlinear->source], values[v]);
    for (std::size_t i = 0; i < node.bias.size(); ++i)
      values[v].fill(i, static_cast<T>(node.bias[i]));
    for (const FloatOperand& operand : node.operands)
      work += operand.add_product(values[operand.node], {}, values[v]);
  }
  return work;
}

std::size_t FloatGraph::push_rates(const std::vector<Batch<double>>& values,
                                   std::vector<Batch<double>>& rates) const {
  std::size_t work = 0;
  for (std::size_t v = 1; v < size(); ++v) {
    rates[v].clear();
    if (const Nonlinear* own = nodes_[v]->nonlinear)
      own->derive(
          Derivative<double>{values[own->source], values[v], rates[own->source], rates[v], false});
    for (const FloatOperand& operand : nodes_[v]->operands)
      work += operand.add_product(rates[operand.node], {}, rates[v]);
  }
  return work;
}

template <class T>
std::size_t FloatGraph::pull_gradient(std::size_t v, const std::vector<Batch<T>>& values,
                                      std::vector<Batch<T>>& gradients) const {
  if (const Nonlinear* own = nodes_[v]->nonlinear) {
    own->derive(
        Derivative<T>{values[own->source], values[v], gradients[v], gradients[own->source], true});
  }
  std::size_t work = 0;
  for (const FloatOperand& operand : nodes_[v]->operands)
    work += operand.add_transposed(gradients[v], {}, gradients[operand.node]);
  return work;
}

template std::vector<Batch<float>> FloatGraph::batches(std::size_t) const;
template std::vector<Batch<double>> FloatGraph::batches(std::size_t) const;
template std::size_t FloatGraph::run(std::vector<Batch<float>>&) const;
template std::size_t FloatGraph::run(std::vector<Batch<double>>&) const;
template std::size_t FloatGraph::pull_gradient(std::size_t, const std::vector<Batch<float>>&,
                                               std::vector<Batch<float>>&) const;
template std::size_t FloatGraph::pull_gradient(std::size_t, const std::vector<Batch<double>>&,
                                               std::vector<Batch<double>>&) const;

}  // namespace hullproof
