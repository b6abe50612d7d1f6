// Exact images under a graph, and so under a chain. Points pass through all nodes in small blocks,
// so memory follows the result and not the widest node.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "hullproof/model/enclosing.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// An affine node, made ready for operands over known denominators.
class AffineStage {
 public:
  AffineStage(const Affine& node, const std::vector<const Coordinates*>& operands) : node_(node) {
    ScaledVector bias = over_common_denominator(node.bias);
    denominator_ = bias.denominator;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      scales_.emplace_back(operands[k]->denominator() *
                           node.operands[k].map.weights().denominator());
      denominator_ = lcm(denominator_, scales_.back());
    }
    for (Integer& scale : scales_) scale = denominator_ / scale;
    const Integer bias_scale = denominator_ / bias.denominator;
    offsets_ = std::move(bias.numerators);
    for (Integer& offset : offsets_) offset *= bias_scale;
  }

  Coordinates apply(const std::vector<const Coordinates*>& operands, std::size_t rows) const {
    const std::size_t width = node_.bias.size();
    IntegerVector values(rows * width);
    IntegerVector sums(width);
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::copy(offsets_, values.begin() + row * width);
      for (std::size_t k = 0; k < operands.size(); ++k) {
        node_.operands[k].map.add_product(*operands[k], row, sums);
        for (std::size_t u = 0; u < width; ++u) {
          mpz_addmul(values[row * width + u].get_mpz_t(), sums[u].get_mpz_t(),
                     scales_[k].get_mpz_t());
          sums[u] = 0;
        }
      }
    }
    return {width, narrowest_cells(std::move(values)), denominator_};
  }

 private:
  const Affine& node_;
  IntegerVector scales_;
  IntegerVector offsets_;
  Integer denominator_;
};

using Stages = std::vector<std::optional<AffineStage>>;

/// Makes the stages that are missing, so the first block must pass alone.
std::vector<Coordinates> pass_block(const Graph& graph, Coordinates block, Stages& stages) {
  const std::size_t rows = block.size();
  std::vector<Coordinates> values;
  values.reserve(stages.size());
  values.push_back(std::move(block));
  for (std::size_t v = 1; v < stages.size(); ++v) {
    const auto sum = [&](const Affine& own) {
      std::vector<const Coordinates*> operands;
      for (const Operand& operand : own.operands) operands.push_back(&values[operand.node]);
      if (!stages[v]) stages[v].emplace(own, operands);
      return stages[v]->apply(operands, rows);
    };
    const auto* own = graph[v].as<Maximum>();
    values.push_back(own != nullptr ? own->values(values[own->source])
                                    : sum(std::get<Affine>(graph[v].operation)));
  }
  return values;
}

}  // namespace

void require_fitting_inputs(const Graph& graph, const Coordinates& inputs) {
  if (inputs.dimensions() == graph.inputs()) return;
  throw InputError(fmt::format("the network takes {} inputs, but the points have {} coordinates",
                               graph.inputs(), inputs.dimensions()));
}

std::vector<Coordinates> evaluate_nodes(const Graph& graph, const Coordinates& inputs,
                                        std::size_t last) {
  require_fitting_inputs(graph, inputs);
  if (graph.is_enclosed(last)) {
    std::vector<std::vector<Vector>> middles(last + 1);
    for (std::size_t row = 0; row < inputs.size(); ++row) {
      for (std::size_t v = 0; const Box& box : enclose_nodes(graph, inputs.point(row), last))
        middles[v++].push_back(middle_of(box));
    }
    return {middles.begin(), middles.end()};
  }
  Stages stages(last + 1);
  return pass_block(graph, inputs, stages);
}

Coordinates evaluate(const Graph& graph, const Coordinates& inputs, std::size_t node,
                     const Budget& budget) {
  require_fitting_inputs(graph, inputs);
  if (node == 0) return inputs;
  if (graph.is_enclosed(node)) return enclose(graph, inputs, node, budget).middles;
  Stages stages(node + 1);
  const Integer denominator = pass_block(graph, inputs.select({}), stages).back().denominator();
  std::size_t values = 0;
  for (std::size_t v = 0; v <= node; ++v) values += graph.nodes().at(v).width;
  const std::size_t width = graph[node].width;
  IntegerVector images(inputs.size() * width);
  parallel_blocks(inputs.size(), 1 + 16'384 / values, [&](std::size_t begin, std::size_t end) {
    budget.poll();
    const Rows rows = run_of_rows(end - begin, begin);
    const std::vector<Coordinates> block = pass_block(graph, inputs.select(rows), stages);
    for (std::size_t row = begin; row < end; ++row) {
      std::ranges::move(block.back().numerators(row - begin), images.begin() + row * width);
    }
  });
  return {width, narrowest_cells(std::move(images)), denominator};
}

Coordinates evaluate(const Graph& graph, const Coordinates& inputs) {
  return evaluate(graph, inputs, graph.last());
}

Vector evaluate(const Graph& graph, const Vector& input) {
  return evaluate(graph, Coordinates(std::vector<Vector>{input})).point(0);
}

Coordinates evaluate(const Layer& layer, const Coordinates& inputs) {
  return evaluate(graph_of(std::span(&layer, 1)), inputs);
}

Coordinates evaluate(const Network& network, const Coordinates& inputs, std::size_t depth) {
  if (depth == 0) return inputs;
  if (depth > network.layers.size()) throw std::out_of_range("the network has fewer layers");
  return evaluate(graph_of(std::span(network.layers).first(depth)), inputs);
}

Coordinates evaluate(const Network& network, const Coordinates& inputs) {
  return evaluate(network, inputs, network.layers.size());
}

Vector evaluate(const Network& network, const Vector& input) {
  return evaluate(network, Coordinates(std::vector<Vector>{input})).point(0);
}

}  // namespace hullproof
