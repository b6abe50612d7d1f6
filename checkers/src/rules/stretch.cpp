// A Lipschitz bound from the input to one node, from those of the nodes that it reads.
#include <algorithm>
#include <set>

#include "core/semidefinite.hpp"
#include "core/spans.hpp"
#include "core/stretches.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// A node y that reads a rectifier z = max(0, t), as a maximum does. The other nodes that y and t
/// read are its bases x. Each unit has Δz (Δt − Δz) ≥ 0. So if
///     factor · Σ ‖Δx‖² − ‖Δy‖² − Σ λ Δz (Δt − Δz)
/// is semidefinite, with λ ≥ 0, then ‖Δy‖² ≤ factor · Σ ‖Δx‖².
class RectifiedBlock {
 public:
  RectifiedBlock(const Stretches& known, std::size_t y, const Object& fields)
      : known_(known), graph_(known.graph), y_(y), fields_(fields) {}

  Rational squared_stretch() {
    const std::size_t z = fields_.count("rectifier", 0, y_ - 1);
    const Rectifier* rectifier = graph_[z].as<Rectifier>();
    const Affine* y = graph_[y_].as<Affine>();
    if (rectifier == nullptr || y == nullptr)
      reject("the node is not affine, or that is no rectifier");
    const std::size_t t = rectifier->source;
    const Affine* t_as_sum =
        std::ranges::count(y->operands, t, &Operand::node) > 0 ? nullptr : graph_[t].as<Affine>();
    const Matrix multipliers = nonnegative_diagonal(fields_.row("multipliers", graph_[z].width));
    QuadraticForm form;
    for (std::size_t i = 0; i < y->width; ++i) form.add(-1, sum(*y, i), sum(*y, i));
    for (std::size_t i = 0; i < graph_[z].width; ++i) {
      form.add(-multipliers.at(i, i), value(z, i), t_as_sum ? sum(*t_as_sum, i) : value(t, i));
      form.add(multipliers.at(i, i), value(z, i), value(z, i));
    }
    const Rational factor = fields_.number("factor");
    require_that(factor, Is::at_least, 0, "factor");
    Rational total = 0;
    for (const std::size_t x : bases_) {
      if (x == z) continue;
      for (std::size_t j = 0; j < graph_[x].width; ++j) form.add(factor, value(x, j), value(x, j));
      total += times(known_.of(x), known_.of(x));
    }
    form.require_dominant();
    return factor * total;
  }

 private:
  /// One value's difference, as a variable of its own.
  QuadraticForm::Linear value(std::size_t node, std::size_t unit) {
    bases_.insert(node);
    return {{node * max_width + unit, 1}};
  }

  /// An affine unit's difference, in the variables of its operands.
  QuadraticForm::Linear sum(const Affine& node, std::size_t unit) {
    QuadraticForm::Linear terms;
    for (const auto& [source, map] : node.operands) {
      for (const auto& [j, weight] : map->entries(unit)) {
        terms.emplace_back(value(source, j)[0].first,
                           fraction(weight, map->weights().denominator()));
      }
    }
    return terms;
  }

  const Stretches& known_;
  const Graph& graph_;
  std::size_t y_;
  const Object& fields_;
  std::set<std::size_t> bases_;
};

/// Nothing if the claim rests on the nodes that this one reads.
std::optional<SpanBound> span_of(const Graph& graph, std::size_t node, const Object& claim) {
  if (claim.has("pieces")) return most_by_pieces(graph, node, claim);
  if (claim.has("linear")) return most_by_linear(graph, node, claim);
  const Curve* curve = graph[node].as<Curve>();
  if (curve == nullptr || curve->function != Curve::Function::sqrt) return std::nullopt;
  return most_by_lengths(graph, curve->source);
}

}  // namespace

std::string check_stretch(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "node", "bound", "through", "pieces", "linear"});
  const std::array ways = {claim.has("through"), claim.has("pieces"), claim.has("linear")};
  require(std::ranges::count(ways, true) <= 1, "there is more than one proof");
  require(facts.version >= 3 || !(ways[1] || ways[2]), "the proof is of a later version");
  const Graph& graph = facts.graph();
  const std::size_t node = claim.count("node", 1, graph.size() - 1);
  const Rational bound = claim.number("bound");
  require_that(bound, Is::at_least, 0, "bound");
  const Stretches earlier{graph, facts.norms, facts.stretches};
  if (claim.has("through")) {
    const Object through = claim.object("through", {"rectifier", "multipliers", "factor"});
    require_that(RectifiedBlock(earlier, node, through).squared_stretch(), Is::at_most,
                 bound * bound, "factor times the bases' squared bounds, and bound^2");
  } else if (const std::optional<SpanBound> span = span_of(graph, node, claim)) {
    const Rational before = earlier.of(span->from);
    require_that(times(span->factor, times(before, before)), Is::at_most, bound * bound,
                 "the factor times the squared stretch of node ", span->from, ", and bound^2");
  } else {
    graph[node].visit([&](const auto& op) { op.require_stretch(earlier, node, bound); });
  }
  Rational& known = facts.stretches.try_emplace(node, bound).first->second;
  known = std::min(known, bound);
  const bool whole = node + 1 == graph.size();
  if (whole) facts.record_lipschitz(bound * bound);
  return words("For any two real inputs of the network, |dz|/|dx|",
               whole ? "" : words(" at node ", node), " is at most ", show(bound, Round::up), ".");
}

}  // namespace hullproof_check
