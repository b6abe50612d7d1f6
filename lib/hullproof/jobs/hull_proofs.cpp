#include "hullproof/jobs/hull_proofs.hpp"

#include <array>
#include <numeric>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/paper/cascade/hull_tokens.hpp"
#include "hullproof/regions/search.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

struct HullAttempt {
  bool with_tokens;
  bool on_grid;
  /// Of the search, for the parts without tokens.
  Caution caution;
};

/// The grid's weights have 30 bits, which a thin gap between two parts may not survive.
constexpr std::array<HullAttempt, 4> hull_attempts = {{{true, true, Caution::usual},
                                                       {true, false, Caution::ample},
                                                       {false, false, Caution::ample},
                                                       {false, false, Caution::exact}}};

}  // namespace

HullProofs::HullProofs(const Network& network, const Points& points, std::vector<Part> parts,
                       Rational radius, Norm norm)
    : network_(network),
      points_(points),
      parts_(std::move(parts)),
      radius_(std::move(radius)),
      norm_(norm) {}

std::size_t HullProofs::add_to(Certificate& certificate, const Budget& budget) try {
  const HullAttempt& attempt = hull_attempts.at(attempt_);
  if (tokens_.empty()) tokens_ = hull_tokens(network_, points_, parts_, radius_, norm_, budget);
  const std::optional<int> grid =
      attempt.on_grid ? hull_grid(network_, points_, radius_) : std::nullopt;
  std::vector<Around<RegionProof>> proofs;
  std::vector<const Part*> open;
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const std::optional<std::string>& tokens = tokens_[k];
    if (attempt.with_tokens && tokens) {
      proofs.push_back({parts_[k].rows, radius_, {grid, {*tokens}}});
    } else {
      open.push_back(&parts_[k]);
    }
  }
  if (!open.empty()) {
    const RegionSearch search(graph_of(network_));
    std::vector<RegionOutcome> outcomes(open.size(), Unsettled{});
    parallel_for(open.size(), [&](std::size_t k) {
      if (budget.exhausted()) return;
      const Coordinates rows = points_.coordinates().select(open[k]->rows);
      outcomes[k] =
          search.decide(region_around(rows, radius_, {norm_}),
                        rivals_of(open[k]->label, network_.outputs()), budget, attempt.caution);
    });
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (auto* proof = std::get_if<RegionProof>(&outcomes[k]))
        proofs.push_back({open[k]->rows, radius_, std::move(*proof)});
    }
  }
  Neighbourhoods how{{norm_}};
  how.outputs.resize(points_.classes());
  std::iota(how.outputs.begin(), how.outputs.end(), 0);
  add_robust_claims(certificate, how, proofs);
  return proofs.size();
} catch (const OutOfTime&) {
  return 0;
}

bool HullProofs::distrust() { return ++attempt_ < hull_attempts.size(); }

}  // namespace hullproof
