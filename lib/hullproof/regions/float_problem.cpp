#include "hullproof/regions/float_problem.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

std::vector<double> float_weights(const LinearMap& map) {
  const auto& [numerators, denominator] = map.weights();
  std::vector<double> weights;
  weights.reserve(numerators.size());
  for (const Integer& numerator : numerators)
    weights.push_back(quotient_double(numerator, denominator));
  return weights;
}

Node node_of_cases(const Graph& graph, const std::vector<Case>& cases) {
  std::vector<Unit> of_outputs;
  std::vector<Unit> of_inputs;
  Node node{Node::Kind::affine};
  for (const Case& one : cases) {
    for (const Inequality& inequality : one) {
      of_outputs.push_back({inequality.outputs});
      of_inputs.push_back({inequality.inputs});
      node.bias.push_back(inequality.bias);
    }
  }
  node.width = node.bias.size();
  node.operands.push_back({graph.last(), {of_outputs, graph.outputs()}});
  if (std::ranges::any_of(of_inputs, [](const Unit& unit) { return !unit.terms.empty(); })) {
    node.operands.push_back({0, {of_inputs, graph.inputs()}});
  }
  return node;
}

}  // namespace

std::vector<double> doubles_of(const Vector& values) {
  std::vector<double> result;
  result.reserve(values.size());
  for (const Rational& value : values) result.push_back(value.get_d());
  return result;
}

FloatOperand::FloatOperand(const Operand& operand)
    : node(operand.node),
      map(operand.map),
      weights(float_weights(map)),
      forward(map, weights, false),
      backward(map, weights, true) {
  const auto& [numerators, denominator] = map.weights();
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (numerators[k] != 0) largest = std::max({largest, std::abs(weights[k]), DBL_MIN});
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  // Doubles would take 1 + 10^−20 for a multiple of the step.
  const Integer grain = Rational(power_of_two(exponent - 30) * denominator).get_num();
  const auto off_step = [&](const Integer& numerator) {
    return mpz_divisible_p(numerator.get_mpz_t(), grain.get_mpz_t()) == 0;
  };
  if (std::ranges::any_of(numerators, off_step)) rounding = std::ldexp(1, exponent - 31);
  const std::optional<Convolution>& shape = map.convolution();
  for (std::size_t i = 0; i < (shape ? shape->output_channels : map.rows()); ++i) {
    std::size_t count = 0;
    if (shape) {
      for (std::size_t k = 0; k < map.longest_row(); ++k)
        count += map.weights().numerators[i * map.longest_row() + k] != 0 ? 1 : 0;
    } else {
      map.for_row(i, [&](std::size_t /*column*/, std::size_t k) {
        count += map.weights().numerators[k] != 0 ? 1 : 0;
      });
    }
    terms = std::max(terms, count);
  }
}

FloatNode::FloatNode(const Node& node)
    : kind(node.kind),
      width(node.width),
      source(node.source),
      roundings(node.roundings.value_or(0)),
      doubt(node.doubt.get_d()),
      bias(doubles_of(node.bias)) {
  for (const Operand& operand : node.operands) operands.emplace_back(operand);
}

FloatNodes float_nodes(const Graph& graph) {
  FloatNodes nodes(graph.size());
  parallel_for(nodes.size(),
               [&](std::size_t v) { nodes[v] = std::make_shared<const FloatNode>(graph[v]); });
  return nodes;
}

FloatProblem::FloatProblem(const Graph& network, FloatNodes nodes, const Region& given_region,
                           const std::vector<Case>& given_cases, std::optional<Precision> of_runs,
                           double given_caution)
    : graph(network),
      region(given_region),
      cases(given_cases),
      precision(of_runs),
      caution(given_caution),
      least(doubles_of(region.box.least)),
      most(doubles_of(region.box.most)),
      radius(region.radius.get_d()),
      nodes_(std::move(nodes)),
      offsets_{0},
      starts_{0} {
  nodes_.push_back(std::make_shared<const FloatNode>(node_of_cases(graph, cases)));
  for (const Case& one : cases) starts_.push_back(starts_.back() + one.size());
  for (std::uint32_t j = 0; j < inputs(); ++j) {
    if (least[j] < most[j]) free_inputs_.push_back(j);
  }
  rounded_shares_.resize(size());
  for (const auto& node : nodes_) {
    offsets_.push_back(offsets_.back() + node->width);
    for (const FloatOperand& operand : node->operands) ++rounded_shares_[operand.node];
    if (node->is_rectifier() && node->source > 0 && !nodes_[node->source]->is_rectifier()) {
      rectified_.push_back(node->source);
    }
  }
  if (!region.hull) return;
  const double denominator = region.hull->denominator().get_d();
  const auto convert = [&](const auto& cells) {
    for (const auto& cell : cells) {
      if constexpr (std::is_same_v<decltype(cell), const Integer&>) {
        hull.push_back(fraction(cell, region.hull->denominator()).get_d());
      } else {
        hull.push_back(static_cast<double>(cell) / denominator);
      }
    }
  };
  std::visit(convert, region.hull->cells());
}

FloatProblem FloatProblem::on(const Region& other) const {
  return {graph, FloatNodes(nodes_.begin(), nodes_.end() - 1), other, cases, precision, caution};
}

double FloatProblem::largest_input() const {
  return std::max(-std::ranges::min(least), std::ranges::max(most));
}

double FloatProblem::largest_value() const {
  double largest = largest_input();
  for (const auto& node : nodes_) {
    for (const double bias : node->bias) largest = std::max(largest, std::abs(bias));
  }
  return largest;
}

bool FloatProblem::is_moderate() const {
  const auto fits = [](const FloatOperand& operand) {
    return operand.largest == 0 || (operand.largest > 0x1p-900 && operand.largest < moderate);
  };
  // The checker's sums have 39 bits more than its bounds, for a ball that reaches past the range.
  if (region.has_shape() && !(radius <= 0x1p30 * largest_input())) return false;
  return largest_value() < moderate && std::ranges::all_of(nodes_, [&](const auto& node) {
           return std::ranges::all_of(node->operands, fits);
         });
}

bool FloatProblem::has_box_of_doubles() const { return largest_input() < DBL_MAX / 4; }

std::size_t FloatProblem::case_of(std::size_t value) const {
  return std::ranges::upper_bound(starts_, value) - starts_.begin() - 1;
}

}  // namespace hullproof
