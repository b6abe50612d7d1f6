#include "hullproof/paper/orthogonal/completed_cascade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/paper/orthogonal/completion.hpp"

namespace hullproof {
namespace {

/// For a read-out with no layer before it: x = x⁺ − x⁻.
Network through_identity(Layer read_out) {
  const std::size_t n = read_out.inputs;
  Layer identity{n, {}, Activation::bidirectional};
  for (std::size_t j = 0; j < n; ++j) identity.units.push_back({{{j, 1}}});
  for (Unit& unit : read_out.units) {
    for (const Term& term : scaled(unit, -1).terms)
      unit.terms.push_back({n + term.input, term.weight});
  }
  read_out.inputs = 2 * n;
  return {{std::move(identity), std::move(read_out)}};
}

}  // namespace

std::optional<std::size_t> misclassified(const Network& network, const Points& points,
                                         const Budget& budget) {
  // Few enough points to stop soon at a wrong one, and enough to share among threads.
  constexpr std::size_t block = 512;
  for (std::size_t begin = 0; begin < points.size(); begin += block) {
    budget.poll();
    const Rows rows = run_of_rows(std::min(block, points.size() - begin), begin);
    const Coordinates outputs = evaluate(network, points.coordinates().select(rows));
    for (const std::uint32_t row : rows) {
      for (std::size_t k = 0; k < points.classes(); ++k) {
        if (sgn(outputs.numerator(row - begin, k)) != (k == points.labels()[row] ? 1 : -1))
          return row;
      }
    }
  }
  return std::nullopt;
}

std::optional<Network> completed(Network network, int bits, const Budget& budget) {
  if (network.layers.size() == 1) return through_identity(network.layers[0]);
  for (std::size_t k = 0; k + 1 < network.layers.size(); ++k) {
    budget.progress(fmt::format("completing layer {} to an orthogonal one", k));
    Layer& layer = network.layers[k];
    std::optional<std::vector<Unit>> added = orthogonal_completion(layer, bits, budget);
    if (!added) return std::nullopt;
    // The negated half of a bidirectional layer's outputs moves.
    for (Unit& unit : network.layers[k + 1].units) {
      for (Term& term : unit.terms) {
        if (term.input >= layer.units.size()) term.input += added->size();
      }
    }
    std::ranges::move(*added, std::back_inserter(layer.units));
    layer.activation = Activation::bidirectional;
    network.layers[k + 1].inputs = layer.outputs();
  }
  return network;
}

}  // namespace hullproof
