#include "spans.hpp"

#include <algorithm>

#include "gram_rows.hpp"
#include "linear_pieces.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

using PieceOutputs = std::vector<PiecewiseLinear::Form>;

constexpr std::size_t longest_span = 256;
/// The groups that are kept, so that those which are alike are tested once.
constexpr std::size_t most_kinds_of_group = 1024;

SpanBound read_span(const Object& fields, std::size_t node) {
  SpanBound span = {fields.count("from", node - std::min(node, longest_span), node - 1),
                    fields.number("factor")};
  require_that(span.factor, Is::at_least, 0, "factor");
  return span;
}

/// The values of each group, from a list with the group of each value.
std::vector<Indices> read_groups(const Object& fields, const char* key, std::size_t values,
                                 std::size_t groups) {
  const Indices labels = fields.list(key, groups);
  require(labels.size() == values, key, " does not have ", values, " entries");
  spend(64.0 * groups);
  std::vector<Indices> members(groups);
  for (std::size_t j = 0; j < values; ++j) members[labels[j]].push_back(j);
  return members;
}

template <class Kind>
bool is_new(std::set<Kind>& tested, const Kind& kind) {
  if (tested.size() == most_kinds_of_group) tested.clear();
  return tested.insert(kind).second;
}

/// Each row of JᵀJ has magnitudes that add up to at most `factor`.
void require_gentle(const PieceOutputs& piece, const Rational& factor) {
  std::map<std::size_t, std::map<std::size_t, Rational>> gram;
  for (const auto& output : piece) {
    require_room(2.0 * (gram.size() + output.size()) * (gram.size() + output.size()), 64);
    for (const auto& [a, left] : output) {
      for (const auto& [b, right] : output) {
        if (a > 0 && b > 0) gram[a][b] += times(left, right);
      }
    }
  }
  for (const auto& [a, row] : gram) {
    Rational sum = 0;
    for (const auto& [b, entry] : row) sum += abs(entry);
    require_that(sum, Is::at_most, factor, "on a piece, a row sum of |J^T J| and factor");
  }
}

const Affine& with_one_operand(const Graph& graph, std::size_t node) {
  const Affine* sum = graph[node].as<Affine>();
  if (sum == nullptr || sum->operands.size() != 1)
    reject("node ", node, " is not affine with one operand");
  return *sum;
}

MapProduct maps_between(const Graph& graph, std::size_t from, std::size_t node) {
  MapProduct maps;
  while (node > from) {
    const Operand& operand = with_one_operand(graph, node).operands[0];
    maps.insert(maps.begin(), operand.map.get());
    node = operand.node;
  }
  require(node == from, "the operands do not lead back to node ", from);
  return maps;
}

SpanBound by_linear(const Graph& graph, std::size_t node, const Object& claim, int sign) {
  const Object fields = claim.object("linear", {"from", "factor", "rows"});
  SpanBound span = read_span(fields, node);
  const MapProduct maps = maps_between(graph, span.from, node);
  const std::size_t n = graph[sign < 0 && is_on_rows(maps) ? node : span.from].width;
  const LinearMap l(fields.has("rows") ? fields.rows("rows", n) : zero_row(n));
  require_gram_beyond(maps, sign, span.factor, l);
  return span;
}

/// It rejects a negative weight.
Rational largest_column_sum(const LinearMap& map) {
  spend(32.0 * map.columns());
  std::vector<Integer> sums(map.columns());
  for (std::size_t i = 0; i < map.rows(); ++i) {
    spend(dot_steps(64.0 * (map.stored(i) + 1), map.weights().bits(), 1));
    for (const auto& [j, weight] : map.entries(i)) {
      require(weight > 0, "a square has a negative weight");
      sums[j] += weight;
    }
  }
  return fraction(std::ranges::max(sums), map.weights().denominator());
}

}  // namespace

SpanBound most_by_pieces(const Graph& graph, std::size_t node, const Object& claim) {
  const Object fields = claim.object("pieces", {"from", "factor", "inputs", "outputs"});
  SpanBound span = read_span(fields, node);
  const std::size_t n = graph[span.from].width;
  const std::vector<Indices> inputs = read_groups(fields, "inputs", n, n);
  const std::vector<Indices> outputs = read_groups(fields, "outputs", graph[node].width, n);
  std::set<PiecewiseLinear> tested;
  for (std::size_t q = 0; q < n; ++q) {
    const PiecewiseLinear group(graph, span.from, inputs[q], node, outputs[q]);
    if (!is_new(tested, group)) continue;
    within(words("group ", q), [&] {
      group.for_pieces([&](const PieceOutputs& piece) { require_gentle(piece, span.factor); });
    });
  }
  return span;
}

// With a slope of at least 1 on each piece, w · z moves at least as far as the input does. A bound
// on ‖Δz‖ itself may not be put together from pieces: |x| keeps distances on each.
SpanBound least_by_pieces(const Graph& graph, std::size_t node, const Object& claim) {
  const Object fields = claim.object("pieces", {"from", "factor", "outputs", "weights"});
  SpanBound span = read_span(fields, node);
  const std::size_t n = graph[span.from].width;
  const std::vector<Indices> outputs = read_groups(fields, "outputs", graph[node].width, n);
  const Matrix all_weights = fields.row("weights", graph[node].width);
  std::set<std::pair<PiecewiseLinear, std::vector<Rational>>> tested;
  for (std::size_t q = 0; q < n; ++q) {
    std::vector<Rational> weights;
    Rational square = 0;
    for (const std::uint32_t i : outputs[q]) {
      weights.push_back(all_weights.at(0, i));
      square += times(weights.back(), weights.back());
    }
    require_that(times(span.factor, square), Is::at_most, 1, "factor times |w|^2 in group ", q);
    const PiecewiseLinear group(graph, span.from, Indices(1, q), node, outputs[q]);
    if (!is_new(tested, {group, weights})) continue;
    group.for_pieces([&](const PieceOutputs& piece) {
      Rational slope = 0;
      for (std::size_t i = 0; i < piece.size(); ++i) {
        if (piece[i].contains(1)) slope += times(weights[i], piece[i].at(1));
      }
      require_that(slope, Is::at_least, 1, "the slope of w . z on a piece of group ", q);
    });
  }
  return span;
}

SpanBound most_by_linear(const Graph& graph, std::size_t node, const Object& claim) {
  return by_linear(graph, node, claim, -1);
}

SpanBound least_by_linear(const Graph& graph, std::size_t node, const Object& claim) {
  return by_linear(graph, node, claim, 1);
}

SpanBound most_by_lengths(const Graph& graph, std::size_t sums) {
  for (SpanBound span = {sums, 1};;) {
    spend(32);
    const Node& node = graph[span.from];
    if (const auto* curve = node.as<Curve>(); curve && curve->function == Curve::Function::square)
      return {curve->source, span.factor};
    if (const auto* rectifier = node.as<Rectifier>()) {
      span.from = rectifier->source;
      continue;
    }
    const Affine& sum = with_one_operand(graph, span.from);
    for (const auto& [i, bias] : sum.bias.entries(0))
      require(bias > 0, "a sum of squares has a negative bias");
    span = {sum.operands[0].node, times(span.factor, largest_column_sum(*sum.operands[0].map))};
  }
}

}  // namespace hullproof_check
