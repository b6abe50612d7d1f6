#include "hullproof/distances/audit/layer_audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hullproof/distances/audit/collision.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

bool unit_precedes(const Unit& left, const Unit& right) {
  if (left.bias != right.bias) return left.bias < right.bias;
  return std::ranges::lexicographical_compare(
      left.terms, right.terms, [](const Term& first, const Term& second) {
        return std::tie(first.input, first.weight) < std::tie(second.input, second.weight);
      });
}

/// The earlier unit of each pair, in order, which is how the checker picks them.
std::optional<std::vector<Unit>> halves_of_opposite_pairs(const Layer& layer) {
  if (layer.activation == Activation::bidirectional) return layer.units;
  if (layer.activation != Activation::relu) return std::nullopt;
  // Copying a wide layer takes long, and nearly every one fails this.
  Rational sum = 0;
  for (const Unit& unit : layer.units) sum += unit.terms.empty() ? unit.bias : unit.terms[0].weight;
  if (sum != 0) return std::nullopt;
  std::vector<Unit> halves;
  std::map<Unit, std::size_t, decltype(&unit_precedes)> awaited(unit_precedes);
  for (const Unit& unit : layer.units) {
    if (const auto found = awaited.find(unit); found != awaited.end() && found->second > 0) {
      --found->second;
    } else {
      ++awaited[scaled(unit, -1)];
      halves.push_back(unit);
    }
  }
  return 2 * halves.size() == layer.units.size() ? std::optional(halves) : std::nullopt;
}

/// The least and the largest square of the activation's difference quotient.
DistanceBounds activation_factors(const Layer& layer, bool two_sided) {
  if (two_sided) return {fraction(1, 2), 1};
  if (layer.activation == Activation::linear) return {1, 1};
  const Rational square = layer.slope * layer.slope;
  return {layer.slope > 0 ? std::min<Rational>(1, square) : 0, std::max<Rational>(1, square)};
}

struct MeasuredLayer {
  explicit MeasuredLayer(const Layer& layer)
      : halves(halves_of_opposite_pairs(layer)),
        gram({halves ? *halves : layer.units, layer.inputs}) {}

  std::optional<std::vector<Unit>> halves;
  Gram gram;
};

LayerAudit audit_layer(const Layer& layer, const MeasuredLayer& measured, const Budget& budget) {
  const auto& [halves, gram] = measured;
  const std::vector<Unit>& units = halves ? *halves : layer.units;
  LayerAudit audit;
  audit.activation = layer.activation;
  audit.inputs = layer.inputs;
  audit.outputs = layer.outputs();
  audit.doubt = layer.doubt * layer.units.size();
  audit.two_sided = halves.has_value();
  audit.penalty = gram.penalty();
  const DistanceBounds factors = activation_factors(layer, audit.two_sided);
  try {
    if (audit.penalty != 0) {
      audit.projector_rank = gram.projector_rank();
      audit.spectrum = bound_spectrum(gram, budget);
    }
    budget.poll();
    if (layer.activation == Activation::relu && !audit.two_sided) {
      audit.collision = rectifier_collision(layer, budget);
    }
    if (audit.spectrum && audit.spectrum->lower == 0 && !audit.collision) {
      audit.collision = kernel_collision(units, layer.inputs, budget);
      if (!audit.collision) bound_away_from_zero(gram, *audit.spectrum, budget);
    }
  } catch (...) {
    // What the audit holds so far stands.
    rethrow_unless_cut_short();
  }
  if (const std::optional<DistanceBounds> eigenvalues = audit.eigenvalues()) {
    audit.distance = {factors.lower * eigenvalues->lower, factors.upper * eigenvalues->upper};
  }
  return audit;
}

}  // namespace

std::optional<bool> LayerAudit::injective() const {
  if (collision) return false;
  if (distance && distance->lower > 0) return true;
  return std::nullopt;
}

std::optional<DistanceBounds> LayerAudit::eigenvalues() const {
  if (spectrum) return DistanceBounds{spectrum->lower, spectrum->upper};
  if (penalty == 0) return DistanceBounds{1, 1};
  return std::nullopt;
}

std::vector<Unit> gram_units(const Layer& layer) {
  return halves_of_opposite_pairs(layer).value_or(layer.units);
}

std::vector<LayerAudit> audit_layers(const std::vector<Layer>& layers, Budget& budget) {
  using namespace std::chrono_literals;
  // The checker takes twice as long for the Gram matrices. Small ones are formed in any case.
  const auto start = Budget::Clock::now();
  const auto poll = [start, third = budget.share(1.0 / 3)] {
    if (Budget::Clock::now() > start + 300ms) third.poll();
  };
  std::vector<std::optional<MeasuredLayer>> measured(layers.size());
  parallel_for(layers.size(), [&](std::size_t k) {
    poll();
    measured[k].emplace(layers[k]);
  });
  poll();
  if (budget.deadline) *budget.deadline -= 2 * (Budget::Clock::now() - start);
  std::vector<bool> is_planned(layers.size());
  for (std::size_t k = layers.size(); k-- > 0;) {
    const Gram& gram = measured[k].value().gram;
    is_planned[k] = plan_check(std::vector(gram.on_units() ? 1 : 2, gram.matrix.rows()), budget);
  }
  std::vector<LayerAudit> audits(layers.size());
  parallel_for(layers.size(), [&](std::size_t k) {
    budget.progress(fmt::format("bounding layer {} of {}", k + 1, layers.size()));
    audits[k] =
        audit_layer(layers[k], measured[k].value(), is_planned[k] ? budget : budget.within(0));
    measured[k].reset();
  });
  return audits;
}

}  // namespace hullproof
