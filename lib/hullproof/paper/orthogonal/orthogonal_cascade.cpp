#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/paper/cascade/hull_tokens.hpp"
#include "hullproof/paper/orthogonal/completed_cascade.hpp"
#include "hullproof/paper/orthogonal/contraction.hpp"
#include "hullproof/paper/orthogonal/sign_read_out.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

void require_cascade(const Network& network, const Points& points) {
  points.require_two_classes();
  if (network.layers.back().activation != Activation::linear ||
      (network.outputs() != points.classes() && (network.outputs() > 1 || points.classes() > 2))) {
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

void OrthogonalCascade::measure(const Points& points, const Budget& budget) {
  const Graph graph = graph_of(network);
  // The read-out is one node.
  distances = measure_distances(graph, graph.last() - 1, points, true, budget);
  distances.depth = depth();
}

OrthogonalCascade orthogonalize(const Network& classifier, const Points& points,
                                const Budget& budget, const std::vector<Part>& parts) {
  OrthogonalCascade cascade = unmeasured_cascade(classifier, points, budget, parts);
  cascade.measure(points, budget);
  return cascade;
}

OrthogonalCascade unmeasured_cascade(const Network& classifier, const Points& points,
                                     const Budget& budget, const std::vector<Part>& parts) {
  require_cascade(classifier, points);
  const Network cascade = with_sign_read_out(without_unread_units(classifier), points, budget);
  // Every sign is strict, so enough bits keep them all.
  // Those of float32 and float64 come first, so that the network can be exported.
  for (int bits = 24;; bits = bits == 24 ? 53 : 2 * bits) {
    if (std::optional<Network> network = orthogonal_at(cascade, bits, points, parts, budget))
      return {std::move(*network), bits, {}};
    if (bits == 24 && loses_a_hull(cascade, points, parts, budget))
      throw InputError("intervals do not show that the network is right on the hulls of the parts");
  }
}

std::optional<OrthogonalCascade> orthogonalize(Proof& proof, const Points& points,
                                               const Budget& budget,
                                               const std::vector<Part>& parts) {
  if (proof.theorem == 3)
    throw InputError(flag("orthogonal") + " needs a read-out, and Theorem 3 has none");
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
