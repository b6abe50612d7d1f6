#include "hullproof/regions/refinement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "hullproof/regions/shelving.hpp"
#include "hullproof/regions/subproblems.hpp"
#include "hullproof/regions/tightening.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A lower bound of one value, or of minus that value: the least over the leaves of a tree.
struct Lemma {
  struct Leaf {
    Subproblem part;
    double bound;
    double charge;
    Candidate next;
  };

  Place place;
  bool from_below;
  std::unique_ptr<ProofNode> tree = std::make_unique<ProofNode>();
  std::vector<Leaf> leaves = {};

  auto worst() { return std::ranges::min_element(leaves, {}, &Leaf::bound); }
};

/// Best first, for the two lemmas of each of some units.
struct Refiner {
  const FloatProblem& problem;
  const Bounds& bounds;
  SubproblemBatch& batch;
  std::span<Lemma> lemmas;
  const Budget& budget;
  std::vector<Subproblem> parts = {};
  std::vector<Lemma*> owners = {};

  void run(std::size_t splits) {
    for (Lemma& lemma : lemmas) {
      parts.push_back({lemma.place.unit, {lemma.from_below ? 1.0F : -1.0F}, lemma.tree.get()});
      owners.push_back(&lemma);
    }
    // A dozen long steps bring most of what tuning can gain. A child needs half, and shorter ones.
    bound_parts(12, 0.5F, splits > 0);
    for (std::size_t round = 0; round < splits; ++round) {
      // A unit that has become stable needs no more, from either side.
      std::vector<bool> stable(lemmas.size() / 2);
      for (std::size_t k = 0; k < lemmas.size() && !problem.feeds_enclosed(lemmas[k].place.node);
           ++k)
        stable[k / 2] = stable[k / 2] || lemmas[k].worst()->bound > 0;
      for (std::size_t k = 0; k < lemmas.size(); ++k) {
        const auto worst = lemmas[k].worst();
        if (stable[k / 2] || worst->next.score == 0) continue;
        batch.split(worst->part, worst->next, parts);
        owners.resize(parts.size(), &lemmas[k]);
        lemmas[k].leaves.erase(worst);
        if (parts.size() == Tuner::lanes) bound_children();
      }
      if (!parts.empty()) bound_children();
    }
    for (Lemma& lemma : lemmas) {
      for (Lemma::Leaf& leaf : lemma.leaves) leaf.part = {};
      shelve_closed(*lemma.tree, {}, 1 << 15);
    }
  }

  void bound_children() { bound_parts(6, 0.2F, true); }

  void bound_parts(std::size_t steps, float rate, bool may_split) {
    batch.load(owners[0]->place.node, parts);
    batch.tuner.ascend(bounds, steps, rate, INFINITY, budget);
    std::vector<std::size_t> lanes(parts.size());
    std::iota(lanes.begin(), lanes.end(), 0);
    const std::vector<Tuner::Rounded> found = batch.round(parts, lanes);
    const std::vector<Candidate> next =
        may_split ? batch.choose(lanes, 1) : std::vector<Candidate>(lanes.size());
    for (const std::size_t l : lanes) {
      parts[l].proof->steps = {};
      parts[l].proof->steps.contradict(owners[l]->place, owners[l]->from_below,
                                       {found[l].slopes, batch.changes_of(parts[l], l)});
      if (may_split) batch.store(parts[l], l);
      const double bound = std::isnan(found[l].bound) ? -INFINITY : found[l].bound;
      owners[l]->leaves.push_back({std::move(parts[l]), bound, found[l].charge, next[l]});
    }
    parts.clear();
    owners.clear();
  }
};

/// A tree of several leaves refutes the far side of a cut; a single leaf moves the bound itself.
void adopt(const FloatProblem& problem, Bounds& bounds, Lemma& lemma, ProofNode*& proof) {
  const auto [node, unit] = lemma.place;
  const std::size_t k = problem.offset(node) + unit;
  const double charge = std::ranges::max_element(lemma.leaves, {}, &Lemma::Leaf::charge)->charge;
  const double range = bounds.upper[k] - bounds.lower[k];
  double bound = lemma.worst()->bound;
  if (lemma.leaves.size() > 1) {
    const double step = std::ldexp(1, std::ilogb(range) - 16);
    bound = std::floor((bound - 2 * problem.caution * charge) / step) * step;
  }
  // A leaf is long, so it must gain a five-hundredth of the range.
  const double gain = bound - (lemma.from_below ? bounds.lower[k] : -bounds.upper[k]);
  if (!(bounds.is_unstable(k) || problem.feeds_enclosed(node)) || !(gain > range / 500)) return;
  bounds.charged[node] = std::max(bounds.charged[node], charge);
  if (lemma.leaves.size() == 1) {
    bounds.tighten(k, lemma.from_below, bound);
    proof->steps.bound_as(lemma.tree->steps);
    return;
  }
  bounds.split(lemma.place, lemma.from_below ? bound : -bound, lemma.from_below);
  proof->steps.split_at(lemma.place, lemma.from_below ? bound : -bound);
  ProofNode* const rest = proof->add_branch();
  proof->branches.insert(lemma.from_below ? proof->branches.begin() : proof->branches.end(),
                         std::move(lemma.tree));
  proof = rest;
}

}  // namespace

std::size_t refine_bounds(const FloatProblem& problem, Bounds& bounds, Listing& listing,
                          std::size_t splits, ProofNode*& proof, const Budget& budget) {
  std::atomic<std::size_t> work = 0;
  // Where a network is so wide that a refinement passes this, it is too slow to pay as well.
  constexpr std::size_t most_digits = 60'000'000;
  std::size_t digits = 0;
  proof->steps.clear_list();
  for (std::size_t v = 0; v < problem.top(); ++v) {
    proof->steps.list(v, listing.add(problem, bounds, v));
    const auto own = std::ranges::find(problem.relaxed(), v, &std::pair<std::size_t, Scope>::first);
    if (listing.size() == 0 || problem[v].maximum != nullptr || own == problem.relaxed().end())
      continue;
    const Scope scope = problem.feeds_enclosed(v) ? own->second : Scope::unstable;
    // Each bound takes a digit of the proof for each listed place.
    if (problem.feeds_enclosed(v) && problem[v].width * listing.size() > 2'000'000) continue;
    const Rows values = values_within(problem, bounds, v, scope);
    const std::size_t more = 2 * values.size() * listing.size() * (splits > 0 ? 5 : 1);
    if (digits + more > most_digits) continue;
    digits += more;
    budget.progress(fmt::format("tightening the bounds of node {} of {}", v, problem.top() - 1));
    std::vector<Lemma> lemmas;
    for (const std::uint32_t unit : values) {
      if (!(bounds.of(v).lower[unit] < bounds.of(v).upper[unit])) continue;
      for (const bool from_below : {true, false})
        lemmas.push_back({{static_cast<std::uint32_t>(v), unit}, from_below});
    }
    parallel_blocks(lemmas.size(), Tuner::lanes * (splits > 0 ? 1 : 4),
                    [&](std::size_t begin, std::size_t end) {
                      SubproblemBatch batch(problem, bounds, listing);
                      for (std::size_t first = begin; first < end; first += Tuner::lanes) {
                        Refiner{problem, bounds, batch,
                                std::span(&lemmas[first], std::min(Tuner::lanes, end - first)),
                                budget}
                            .run(splits);
                      }
                      work += batch.tuner.work();
                    });
    for (Lemma& lemma : lemmas) adopt(problem, bounds, lemma, proof);
    bounds.changed(v);
  }
  return work;
}

}  // namespace hullproof
