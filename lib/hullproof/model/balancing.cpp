#include "hullproof/model/balancing.hpp"

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {
namespace {

/// Smaller factors than 2 to this power are not worth taking out.
constexpr long least_exponent = 8;

class Balancer {
 public:
  Balancer(const Graph& graph, const std::vector<Box>& values, bool for_runs)
      : nodes_(graph.nodes()), readers_(graph.size()), for_runs_(for_runs) {
    for (std::size_t v = 0; v < graph.size(); ++v) {
      values_.push_back(middle_of(values[v]));
      for (const std::size_t source : graph[v].sources()) readers_[source].push_back(v);
    }
  }

  Graph run() {
    for (std::size_t v = 1; v + 1 < nodes_.size(); ++v) {
      const auto* curve = nodes_[v].as<Curve>();
      if (curve != nullptr && curve->kind == Curve::Function::reciprocal) balance_reciprocal(v);
    }
    for (std::size_t v = 1; v < nodes_.size(); ++v) {
      if (const auto* product = nodes_[v].as<Product>()) balance_product(*product);
    }
    Graph result(nodes_[0].width);
    for (Node& node : std::span(nodes_).subspan(1)) result.add(std::move(node));
    return result;
  }

 private:
  bool can_scale(std::size_t v) const {
    const auto* sum = nodes_[v].as<Affine>();
    return sum != nullptr && sum->doubt == 0 && (!for_runs_ || sum->roundings == 0U) &&
           std::ranges::none_of(
               sum->operands, [](const Operand& own) { return own.map.convolution().has_value(); });
  }

  static void scale_rows(LinearMap& map, const Vector& factors) {
    std::vector<Unit> rows;
    rows.reserve(factors.size());
    for (std::size_t i = 0; i < factors.size(); ++i)
      rows.push_back(scaled(map.unit(i), factors[i]));
    map = LinearMap(rows, map.columns());
  }

  void scale_values(std::size_t v, const Vector& factors) {
    auto& sum = std::get<Affine>(nodes_[v].operation);
    for (Operand& operand : sum.operands) scale_rows(operand.map, factors);
    for (std::size_t i = 0; i < factors.size(); ++i) sum.bias.edit()[i] *= factors[i];
  }

  /// 1/t is f/(f · t).
  void balance_reciprocal(std::size_t v) {
    const std::size_t source = nodes_[v].as<Curve>()->source;
    const long exponent = binary_exponent(largest_magnitude(values_[source]));
    if (std::abs(exponent) < least_exponent || readers_[source].size() > 1 || !can_scale(source) ||
        !std::ranges::all_of(readers_[v], [&](std::size_t z) { return can_scale(z); }))
      return;
    const Rational factor = power_of_two(-exponent);
    scale_values(source, Vector(nodes_[source].width, factor));
    for (std::size_t z = v + 1; z < nodes_.size(); ++z) {
      if (std::ranges::count(readers_[v], z) == 0) continue;
      for (Operand& operand : std::get<Affine>(nodes_[z].operation).operands) {
        if (operand.node == v) scale_rows(operand.map, Vector(nodes_[z].width, factor));
      }
    }
  }

  /// x · y is (f · x) · (y/f), where no value is both a first and a second member.
  void balance_product(const Product& product) {
    const Vector& values = values_[product.source];
    std::array<Rational, 2> sizes;
    std::vector<int> signs(values.size());
    for (std::size_t m = 0; m < product.windows.members(); ++m) {
      const int sign = m % 2 == 0 ? -1 : 1;
      if (std::exchange(signs[product.windows[m]], sign) == -sign) return;
      sizes[m % 2] = std::max<Rational>(sizes[m % 2], abs(values[product.windows[m]]));
    }
    if (sizes[0] == 0 || sizes[1] == 0) return;
    const long exponent = binary_exponent(sizes[0] / sizes[1]) / 2;
    if (std::abs(exponent) < least_exponent || readers_[product.source].size() > 1 ||
        !can_scale(product.source))
      return;
    Vector factors;
    for (const int sign : signs) factors.push_back(power_of_two(sign * exponent));
    scale_values(product.source, factors);
  }

  std::vector<Node> nodes_;
  std::vector<std::vector<std::size_t>> readers_;
  std::vector<Vector> values_;
  bool for_runs_;
};

Graph balance(const Graph& graph, bool for_runs) try {
  const auto divides = [](const Node& node) {
    return node.as<Curve>() != nullptr && node.as<Curve>()->kind == Curve::Function::reciprocal;
  };
  if (std::ranges::none_of(graph.nodes(), divides)) return graph;
  // Unequal values, so that no difference or variance is 0.
  Vector input;
  for (std::size_t j = 0; j < graph.inputs(); ++j) input.push_back(fraction(16 + j * 37 % 47, 64));
  return Balancer(graph, enclose_nodes(graph, input, graph.last()), for_runs).run();
} catch (const OutsideDomain&) {
  return graph;
}

}  // namespace

Graph balanced(const Graph& graph) { return balance(graph, false); }
Graph balanced_for_runs(const Graph& program) { return balance(program, true); }

}  // namespace hullproof
