#include "hullproof/testing/hunt/stretching.hpp"

#include "hullproof/distances/audit/piece_collision.hpp"
#include "hullproof/distances/audit/steep_pair.hpp"

namespace hullproof {
namespace {

Audit& audit_of(Specimen& it, const Budget& budget) {
  if (!it.audit || it.audit->layers.size() < it.network->layers.size())
    it.audit = audit_network(*it.network, budget);
  budget.poll();
  return *it.audit;
}

Graph graph_between(const Specimen& it, std::size_t from, std::size_t to) {
  return graph_of(std::span(it.network->layers).subspan(from, to - from));
}

/// A budget that is nearly spent leaves a layer without bounds.
DistanceBounds require_bounds(const std::optional<DistanceBounds>& bounds) {
  if (!bounds) throw OutOfTime();
  return *bounds;
}

}  // namespace

Rational squared_lipschitz_upper(Specimen& it, const Budget& budget) {
  Audit& audit = audit_of(it, budget);
  const Rational product = require_bounds(audit.distance(audit.layers.size())).upper;
  // The audit does not tune its bound behind an orthogonal layer, and here that is what counts.
  if (!audit.tuned && audit.layers.size() > 1 && product > 0)
    audit.tuned = bound_lipschitz(*it.network, product, budget);
  return audit.lipschitz_squared_upper().value();
}

Enclosure squared_lipschitz(Specimen& it, std::size_t from, std::size_t to, const Budget& budget) {
  const Audit& audit = audit_of(it, budget);
  // A claim of a tuned bound is about the certificate's whole network, which a read-out lengthens.
  if (to - from == it.depth && !it.may_get_read_out) {
    const Rational upper = squared_lipschitz_upper(it, budget);
    return {audit.steepest ? audit.steepest->ratio : 0, upper};
  }
  const Rational upper =
      require_bounds(from == 0 ? audit.distance(to) : audit.layers[from].distance).upper;
  if (!it.steep_pairs.contains({from, to})) {
    auto pair = steep_pair(graph_between(it, from, to), std::nullopt, budget);
    budget.poll();
    if (!pair) return {0, upper};
    it.steep_pairs.emplace(std::pair(from, to), std::move(*pair));
  }
  return {it.steep_pairs.at({from, to}).ratio, upper};
}

std::optional<bool> is_injective(Specimen& it, const Budget& budget) {
  const Audit& audit = audit_of(it, budget);
  const std::optional<bool> first = audit.layers.front().injective();
  if (it.depth == 1 || first == false) return first;
  if (require_bounds(audit.distance(it.depth)).lower > 0) return true;
  // A collision of the second layer counts only between two images under the first.
  it.collision = piece_collision(graph_between(it, 0, it.depth), budget);
  budget.poll();
  return it.collision ? std::optional(false) : std::nullopt;
}

}  // namespace hullproof
