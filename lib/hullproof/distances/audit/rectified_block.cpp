// With z = max(0, t), the form factor · Σ ‖Δx‖² − ‖Δy‖² − Σ λ Δz (Δt − Δz) must be diagonally
// dominant. A multiplier λ touches the row of its own z only, so each is chosen alone: to make that
// row dominant, with as little beside its diagonal as can be. The factor then pays for the rest.
#include "hullproof/distances/audit/rectified_block.hpp"

#include <algorithm>
#include <map>

namespace hullproof {
namespace {

/// A unit of a node.
using Variable = std::pair<std::size_t, std::size_t>;
using Combined = std::map<Variable, Rational>;

/// Blocks read two or three values a unit; longer rows are weights, which dominance fits badly.
constexpr std::size_t most_block_terms = 4;
/// The checker holds the form of this many units in its memory for one matrix.
constexpr std::size_t most_block_units = 250'000;

bool fits_a_block(const Node& node) {
  std::size_t terms = 0;
  for (const Operand& operand : node.operands()) terms += operand.map.longest_row();
  return terms <= most_block_terms && node.width <= most_block_units;
}

Combined terms_of(const Node& node, std::size_t unit, std::set<std::size_t>& read) {
  Combined terms;
  for (const auto& [source, map] : node.operands()) {
    for (const Term& term : map.unit(unit).terms) {
      terms[{source, term.input}] += term.weight;
      read.insert(source);
    }
  }
  return terms;
}

/// The row of z in ‖Δy‖² + λ Δz (Δt − Δz), which is subtracted in the form.
Combined with_multiplier(Combined row, const Variable& z, const Combined& t,
                         const Rational& multiplier) {
  row[z] -= multiplier;
  for (const auto& [x, weight] : t) row[x] += multiplier * weight / 2;
  return row;
}

Rational beside_diagonal(const Combined& row, const Variable& own) {
  Rational sum = 0;
  for (const auto& [x, entry] : row) {
    if (x != own) sum += abs(entry);
  }
  return sum;
}

/// The sum beside the diagonal is piecewise linear in λ. The candidates are its corners, and the
/// λ = 2|b| at which a z of weight b in a maximum just dominates.
std::optional<Rational> multiplier_for(const Combined& row, const Variable& z, const Combined& t) {
  const auto entry = [&](const Variable& x) { return row.contains(x) ? row.at(x) : 0; };
  const Rational weight = sqrt(entry(z).get_num()) / Rational(sqrt(entry(z).get_den()));
  Vector candidates = {2 * weight, 2 * weight * (weight + 1)};
  for (const auto& [x, slope] : t) {
    if (entry(x) * slope < 0) candidates.emplace_back(-2 * entry(x) / slope);
  }
  std::optional<std::pair<Rational, Rational>> best;
  for (const Rational& candidate : candidates) {
    const Combined tried = with_multiplier(row, z, t, candidate);
    const std::pair outcome(beside_diagonal(tried, z), candidate);
    if (-tried.at(z) >= outcome.first && (!best || outcome < *best)) best = outcome;
  }
  return best ? std::optional(best->second) : std::nullopt;
}

}  // namespace

std::optional<RectifiedBlock> rectified_block(const Graph& graph, std::size_t node) {
  const Node& y = graph[node];
  // The latest rectifier is the block's own; an earlier one is among its inputs.
  std::size_t z = 0;
  for (const Operand& operand : y.operands()) {
    if (graph[operand.node].as<Rectifier>() != nullptr) z = std::max(z, operand.node);
  }
  if (z == 0 || y.operands().size() < 2 || !fits_a_block(y)) return std::nullopt;
  const std::size_t t = graph[z].as<Rectifier>()->source;
  const bool t_is_base =
      graph[t].as<Affine>() == nullptr || std::ranges::count(y.operands(), t, &Operand::node) > 0;
  if (graph[t].width > most_block_units || (!t_is_base && !fits_a_block(graph[t])))
    return std::nullopt;

  RectifiedBlock block{z, {}, 0, {}};
  std::map<Variable, Combined> rows;
  for (std::size_t i = 0; i < y.width; ++i) {
    const Combined terms = terms_of(y, i, block.bases);
    for (const auto& [first, left] : terms) {
      for (const auto& [second, right] : terms) rows[first][second] += left * right;
    }
  }
  if (t_is_base) block.bases.insert(t);
  for (std::size_t i = 0; i < graph[z].width; ++i) {
    const Combined level = t_is_base ? Combined{{{t, i}, 1}} : terms_of(graph[t], i, block.bases);
    const std::optional<Rational> multiplier = multiplier_for(rows[{z, i}], {z, i}, level);
    if (!multiplier) return std::nullopt;
    block.multipliers.push_back(*multiplier);
    for (const auto& [x, weight] : level) rows[x][{z, i}] += *multiplier * weight / 2;
  }
  block.bases.erase(z);
  for (auto& [x, row] : rows) {
    if (x.first != z)
      block.factor = std::max<Rational>(block.factor, row[x] + beside_diagonal(row, x));
  }
  return block;
}

}  // namespace hullproof
