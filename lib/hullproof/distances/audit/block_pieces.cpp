#include "hullproof/distances/audit/block_pieces.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "hullproof/distances/audit/small_function.hpp"

namespace hullproof {
namespace {

/// A sort of n values has n! pieces.
constexpr std::size_t most_group_inputs = 6;
/// The checker's limit on work allows for several blocks of this many values.
constexpr std::size_t most_block_values = 4'000'000;
/// Of all different groups of a block together.
constexpr std::size_t most_block_pieces = 200'000;

/// Two values are in one group if one reads the other. A group's number is that of its first value
/// in the base, and constants are in group 0.
struct Grouping {
  std::vector<Rows> inputs;
  std::vector<Rows> outputs;
};

std::optional<Grouping> grouping_of(const Graph& graph, const Block& block,
                                    std::size_t most_inputs) {
  const std::size_t n = graph[block.base].width;
  std::map<std::size_t, std::size_t> starts = {{block.base, 0}};
  std::size_t values = n;
  for (const std::size_t v : block.nodes)
    starts[v] = std::exchange(values, values + graph[v].width);
  if (values > most_block_values) return std::nullopt;
  Rows leaders(values);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](std::size_t k) {
    while (leaders[k] != k) k = leaders[k] = leaders[leaders[k]];
    return k;
  };
  for (const std::size_t v : block.nodes) {
    const auto* choice = graph[v].as<Maximum>();
    for (std::size_t i = 0; i < graph[v].width; ++i) {
      const auto read = [&](std::size_t source, std::size_t j) {
        const auto [low, high] = std::minmax({leader(starts[v] + i), leader(starts[source] + j)});
        leaders[high] = low;
      };
      for (const Operand& operand : graph[v].operands()) {
        operand.map.for_row(i, [&](std::size_t j, std::size_t k) {
          if (!operand.map.weights().is_zero(k)) read(operand.node, j);
        });
      }
      if (choice == nullptr) continue;
      for (std::size_t m = choice->windows.first(i); m < choice->windows.first(i + 1); ++m)
        read(choice->source, choice->windows[m]);
    }
  }
  Grouping groups{std::vector<Rows>(n), std::vector<Rows>(n)};
  for (std::size_t j = 0; j < n; ++j) {
    Rows& inputs = groups.inputs[leader(j)];
    if (inputs.size() == most_inputs) return std::nullopt;
    inputs.push_back(j);
  }
  for (std::size_t i = 0; i < graph[block.nodes[0]].width; ++i) {
    const std::size_t group = leader(n + i);
    groups.outputs[group < n ? group : 0].push_back(i);
  }
  return groups;
}

Rows labels_of(const std::vector<Rows>& groups, std::size_t values) {
  Rows labels(values);
  for (std::size_t q = 0; q < groups.size(); ++q) {
    for (const std::size_t k : groups[q]) labels[k] = q;
  }
  return labels;
}

/// What `measure` makes of the pieces of each group, which it is asked once for equal groups.
class GroupMeasures {
 public:
  using Measure = std::optional<Vector> (*)(const std::vector<Jacobian>&);

  GroupMeasures(const Graph& graph, const Block& block, Measure measure, const Budget& budget)
      : graph_(graph), block_(block), measure_(measure), budget_(budget) {}

  /// Null if the group is too large, or has no measure.
  const Vector* of(const Rows& inputs, const Rows& outputs) {
    if (++groups_ % 1024 == 0) budget_.poll();
    const std::optional<SmallFunction> function = function_of(graph_, block_, inputs, outputs);
    if (!function) return nullptr;
    const auto [entry, is_new] = known_.try_emplace(signature_of(*function));
    std::optional<Vector>& measured = entry->second;
    if (const auto pieces = is_new ? jacobians_of(*function, budget_) : std::nullopt) {
      if ((pieces_ += pieces->size()) <= most_block_pieces) measured = measure_(*pieces);
    }
    return measured ? &*measured : nullptr;
  }

 private:
  const Graph& graph_;
  const Block& block_;
  Measure measure_;
  const Budget& budget_;
  std::map<std::string, std::optional<Vector>> known_;
  std::size_t groups_ = 0;
  std::size_t pieces_ = 0;
};

/// One number: the largest sum of magnitudes in a row of any JᵀJ.
std::optional<Vector> steepest_of(const std::vector<Jacobian>& pieces) {
  Rational most = 0;
  for (const Jacobian& slopes : pieces) {
    const std::size_t n = slopes.empty() ? 0 : slopes[0].size();
    for (std::size_t a = 0; a < n; ++a) {
      Vector row(n);
      for (const Vector& output : slopes) {
        for (std::size_t b = 0; b < n && output[a] != 0; ++b) row[b] += output[a] * output[b];
      }
      Rational sum = 0;
      for (const Rational& entry : row) sum += abs(entry);
      most = std::max(most, sum);
    }
  }
  return Vector{most};
}

/// For one input. The weights point along the sum of the pieces' slopes, which is best for a leaky
/// unit and for both signs of one.
std::optional<Vector> rising_weights(const std::vector<Jacobian>& pieces) {
  Vector weights(pieces[0].size());
  for (const Jacobian& slopes : pieces) {
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] += slopes[i][0];
  }
  Vector rises;
  for (const Jacobian& slopes : pieces) {
    Rational& rise = rises.emplace_back();
    for (std::size_t i = 0; i < weights.size(); ++i) rise += weights[i] * slopes[i][0];
  }
  const Rational least = std::ranges::min(rises);
  if (least <= 0) return std::nullopt;
  for (Rational& weight : weights) weight /= least;
  return weights;
}

}  // namespace

std::optional<PiecesProof> most_across(const Graph& graph, const Block& block,
                                       const Budget& budget) {
  const std::optional<Grouping> groups = grouping_of(graph, block, most_group_inputs);
  if (!groups) return std::nullopt;
  PiecesProof proof{block.base, 0, labels_of(groups->inputs, graph[block.base].width),
                    labels_of(groups->outputs, graph[block.nodes[0]].width)};
  GroupMeasures measures(graph, block, steepest_of, budget);
  for (std::size_t q = 0; q < groups->outputs.size(); ++q) {
    if (groups->outputs[q].empty()) continue;
    const Vector* steepest = measures.of(groups->inputs[q], groups->outputs[q]);
    if (steepest == nullptr) return std::nullopt;
    proof.factor = std::max(proof.factor, steepest->front());
  }
  return proof;
}

std::optional<PiecesProof> least_across(const Graph& graph, const Block& block,
                                        const Budget& budget) {
  const std::optional<Grouping> groups = grouping_of(graph, block, 1);
  if (!groups) return std::nullopt;
  const std::size_t width = graph[block.nodes[0]].width;
  PiecesProof proof{block.base, 0, {}, labels_of(groups->outputs, width), Vector(width)};
  GroupMeasures measures(graph, block, rising_weights, budget);
  Rational longest = 0;
  for (std::size_t q = 0; q < groups->outputs.size(); ++q) {
    const Rows& outputs = groups->outputs[q];
    const Vector* weights = measures.of(groups->inputs[q], outputs);
    if (weights == nullptr) return std::nullopt;
    for (std::size_t k = 0; k < outputs.size(); ++k) proof.weights[outputs[k]] = (*weights)[k];
    longest = std::max(longest, dot(*weights, *weights));
  }
  proof.factor = 1 / longest;
  return proof;
}

}  // namespace hullproof
