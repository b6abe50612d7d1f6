#include "hullproof/paper/cascade/proof.hpp"

#include <fmt/format.h>

#include <utility>

#include "hullproof/paper/cascade/cascade.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// For classes that are separable in pairs: a read-out on the points themselves, if there is one.
/// If not, the structure gains the overlap that says why.
std::optional<Network> plain_read_out(const Points& points, Structure& structure,
                                      const Budget& budget) {
  const std::vector<Finding> findings =
      points.classes() == 2
          ? structure.findings
          : separate_classes(points, each_against_the_rest(points), false, budget);
  Layer read_out{points.dimensions(), {}, Activation::linear};
  for (const Finding& finding : findings) {
    if (finding.overlapping()) {
      structure.findings.push_back(finding);
      return std::nullopt;
    }
    if (!finding.separable()) throw OutOfTime();
    read_out.units.push_back(unit_of(std::get<Hyperplane>(finding.separation)));
  }
  if (points.classes() == 2) read_out.units.push_back(scaled(read_out.units.front(), -1));
  return Network{{std::move(read_out)}};
}

Proof::Verdict construct(const Points& points, const ProofOptions& options, const Budget& budget,
                         Proof& proof) {
  Structure& structure = proof.structure;
  StructureSearch search(points, options.effort, budget, structure);
  if (!search.disjoint()) return Proof::Verdict::not_disjoint;
  const bool pairwise = search.separate_pairs();
  const auto convex = [&] { return search.categorise() != Category::convexly_inseparable; };
  int theorem = options.theorem.value_or(0);
  if ((theorem == 5 && !pairwise) || (theorem == 2 && !convex())) {
    proof.theorem = theorem;
    return Proof::Verdict::hypothesis_fails;
  }
  if (theorem == 0) theorem = pairwise ? 5 : points.classes() > 2 ? 6 : convex() ? 2 : 4;
  if (!structure.decomposition) search.decompose();
  if (pairwise && !options.theorem) {
    proof.network = plain_read_out(points, structure, budget);
    if (proof.network) return Proof::Verdict::separated;
  }
  const Decomposition& decomposition = structure.decomposition.value();
  if (theorem == 3) {
    Unfolding unfolding = unfold(decomposition);
    proof.network = std::move(unfolding.network);
    proof.images = std::move(unfolding.decomposition);
  } else {
    proof.network = theorem == 2 || theorem == 5 ? one_layer_cascade(decomposition)
                                                 : two_layer_cascade(decomposition);
  }
  proof.theorem = theorem;
  return Proof::Verdict::separated;
}

}  // namespace

const char* verdict_name(Proof::Verdict verdict) {
  switch (verdict) {
    case Proof::Verdict::separated:
      return "separated";
    case Proof::Verdict::not_disjoint:
      return "not-disjoint";
    case Proof::Verdict::hypothesis_fails:
      return "hypothesis-fails";
    case Proof::Verdict::undecided:
      break;
  }
  return "undecided";
}

Proof prove(const Points& points, const ProofOptions& options, const Budget& budget) {
  const int theorem = options.theorem.value_or(6);
  if (theorem < 2 || theorem > 6) throw InputError("the theorem must be one of 2 to 6");
  if (theorem < 5 && points.classes() > 2) {
    throw InputError(
        fmt::format("Theorem {} is about two classes, and there are {}; choose two with {}, or "
                    "take Theorem 5 or 6",
                    theorem, points.classes(), option("classes", "A,B")));
  }
  Proof proof;
  try {
    proof.verdict = construct(points, options, budget, proof);
  } catch (...) {
    rethrow_unless_cut_short();
    proof.verdict = Proof::Verdict::undecided;
  }
  return proof;
}

}  // namespace hullproof
