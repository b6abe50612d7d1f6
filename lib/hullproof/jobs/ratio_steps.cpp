#include "hullproof/jobs/ratio_steps.hpp"

#include <fmt/format.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/pair_claims.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

void keep_better(const ChangeRatio& ratio, PairFinding found, PairFinding& kept) {
  const auto is_beyond = [&](const Rational& a, const Rational& b) {
    return ratio.sign() * (a - b) > 0;
  };
  if (found.proof && (!kept.proof || is_beyond(kept.proof->bound, found.proof->bound)))
    kept.proof = std::move(found.proof);
  if (found.witness && (!kept.witness || is_beyond(found.witness->ratio, kept.witness->ratio)))
    kept.witness = std::move(found.witness);
  kept.is_final = found.is_final;
}

}  // namespace

std::vector<std::vector<PairFinding>> enclose_ratios(const RegionSearch& search,
                                                     const Regions& regions,
                                                     const std::vector<RatioQuestion>& questions,
                                                     const Budget& budget, Caution caution) {
  std::vector findings(regions.size(), std::vector<PairFinding>(questions.size()));
  const bool is_alone = regions.size() == 1;
  for (std::size_t leaves = 1, before = 0; before < leaves && !budget.exhausted();
       before =
           std::exchange(leaves, is_alone || leaves > SIZE_MAX / 32 ? SIZE_MAX : 32 * leaves)) {
    std::atomic<std::size_t> left = regions.size();
    parallel_for(regions.size(), [&](std::size_t k) {
      std::optional<Region> region;
      for (std::size_t n = 0; n < questions.size() && !budget.exhausted(); ++n) {
        // The first question may take all the time that is left.
        const std::size_t q = before == 0 ? n : questions.size() - 1 - n;
        RatioGoal goal = questions[q].goal;
        if (findings[k][q].is_final || goal.leaves <= before) continue;
        goal.leaves = std::min(goal.leaves, leaves);
        // The first region may spend what all others together may.
        if (k > 0) goal.collision_bits /= regions.size();
        if (!region) region = regions[k];
        keep_better(questions[q].ratio,
                    search.enclose(*region, questions[q].ratio, goal,
                                   is_alone ? budget : budget.quiet(), caution),
                    findings[k][q]);
        const std::optional<PairWitness>& pair = findings[k][q].witness;
        if (!goal.settles_region || !pair || questions[q].ratio.sign() * pair->ratio <= 0) continue;
        for (PairFinding& own : findings[k]) own.is_final = true;
      }
      if (!is_alone)
        budget.progress(fmt::format("with up to {} leaves: {} regions to go", leaves, --left));
    });
  }
  return findings;
}

void add_pair_claims(Certificate& certificate, const Regions& regions, std::size_t k,
                     const ChangeRatio& ratio, const PairFinding& finding) {
  const Locus locus = locus_of(regions, k);
  if (const std::optional<PairProof>& proof = finding.proof)
    certificate.add(
        all_pairs_claim(proof->is_of_box ? Locus(regions[k].box) : locus, ratio, *proof));
  if (finding.witness) certificate.add(one_pair_claim(locus, ratio, *finding.witness));
}

}  // namespace hullproof
