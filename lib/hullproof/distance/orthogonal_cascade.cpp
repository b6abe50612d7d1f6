#include "hullproof/distance/orthogonal_cascade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "hullproof/cascade/hull_tokens.hpp"
#include "hullproof/distance/completion.hpp"
#include "hullproof/distance/contraction.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// The first point at which an output has the wrong sign.
std::optional<std::size_t> misclassified(const Network& network, const Points& points,
                                         const Budget& budget) {
  // Few enough points to stop soon at a wrong one, and enough to share among threads.
  constexpr std::size_t block = 512;
  for (std::size_t begin = 0; begin < points.size(); begin += block) {
    budget.poll();
    Rows rows(std::min(block, points.size() - begin));
    std::iota(rows.begin(), rows.end(), begin);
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

void require_cascade(const Network& network, const Points& points) {
  points.require_two_classes();
  if (network.layers.back().activation != Activation::linear ||
      network.outputs() != points.classes()) {
    throw InputError(fmt::format(
        "the network does not end in a linear layer with one unit for each of the {} classes",
        points.classes()));
  }
  for (std::size_t k = 0; k + 1 < network.layers.size(); ++k) {
    const Activation activation = network.layers[k].activation;
    if (activation == Activation::relu || activation == Activation::bidirectional) continue;
    throw InputError(fmt::format("layer {} has no plain rectifier, which Lemma 12 needs", k));
  }
}

void require_separation(const Network& cascade, const Points& points, const Budget& budget) {
  if (const std::optional<std::size_t> row = misclassified(cascade, points, budget)) {
    throw InputError(fmt::format(
        "the network does not separate the classes: at the point on line {}, the output of its "
        "class must be positive and all others negative",
        points.line(*row)));
  }
}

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

/// The new units come after a layer's own, so the next layer reads those where it did before.
std::optional<Network> completed(Network network, int bits, const Budget& budget) {
  if (network.layers.size() == 1) return through_identity(network.layers[0]);
  for (std::size_t k = 0; k + 1 < network.layers.size(); ++k) {
    budget.progress(fmt::format("completing layer {} to an orthogonal one", k));
    Layer& layer = network.layers[k];
    std::optional<std::vector<Unit>> added = orthogonal_completion(layer, bits, budget);
    if (!added) return std::nullopt;
    std::ranges::move(*added, std::back_inserter(layer.units));
    layer.activation = Activation::bidirectional;
    network.layers[k + 1].inputs = layer.outputs();
  }
  return network;
}

bool loses_a_hull(const Network& network, const Points& points, const std::vector<Part>& parts,
                  const Budget& budget) {
  return !parts.empty() &&
         std::ranges::count(hull_tokens(network, points, parts, 0, Norm::max, budget),
                            std::optional<std::string>()) > 0;
}

/// Nothing if the rounding to these bits loses a point, or the hull of one of the parts.
std::optional<Network> orthogonal_at(const Network& cascade, int bits, const Points& points,
                                     const std::vector<Part>& parts, const Budget& budget) {
  // A norm near 1 keeps the margins wide. The completion needs it below 1 after rounding, so the
  // later ones leave more room.
  for (const double norm : {0.97, 0.85, 0.5}) {
    const Network contraction = rounded_contraction(cascade, bits, norm);
    if (misclassified(contraction, points, budget)) break;
    if (loses_a_hull(contraction, points, parts, budget)) break;
    if (std::optional<Network> network = completed(contraction, bits, budget)) return network;
  }
  return std::nullopt;
}

}  // namespace

OrthogonalCascade orthogonalize(const Network& classifier, const Points& points,
                                const Budget& budget) {
  return orthogonalize(classifier, points, budget, {});
}

OrthogonalCascade orthogonalize(const Network& classifier, const Points& points,
                                const Budget& budget, const std::vector<Part>& parts) {
  require_cascade(classifier, points);
  const Network cascade = without_unread_units(classifier);
  // Every sign is strict, so enough bits keep them all.
  // Those of float32 and float64 come first, so that the network can be exported.
  for (int bits = 24;; bits = bits == 24 ? 53 : 2 * bits) {
    if (std::optional<Network> network = orthogonal_at(cascade, bits, points, parts, budget)) {
      Distances distances =
          measure_distances(*network, network->layers.size() - 1, points, true, budget);
      return {std::move(*network), bits, std::move(distances)};
    }
    if (bits > 24) continue;
    require_separation(cascade, points, budget);
    if (loses_a_hull(cascade, points, parts, budget))
      throw InputError("intervals do not show that the network is right on the hulls of the parts");
  }
}

std::optional<OrthogonalCascade> orthogonalize(Proof& proof, const Points& points,
                                               const Budget& budget) {
  return orthogonalize(proof, points, budget, {});
}

std::optional<OrthogonalCascade> orthogonalize(Proof& proof, const Points& points,
                                               const Budget& budget,
                                               const std::vector<Part>& parts) {
  if (proof.theorem == 3) throw InputError("--orthogonal needs a read-out, and Theorem 3 has none");
  if (!proof.network) return std::nullopt;
  try {
    return orthogonalize(*proof.network, points, budget, parts);
  } catch (const OutOfTime&) {
    proof.verdict = Proof::Verdict::undecided;
    proof.network.reset();
    proof.theorem.reset();
    return std::nullopt;
  }
}

}  // namespace hullproof
