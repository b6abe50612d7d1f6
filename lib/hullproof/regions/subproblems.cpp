#include "hullproof/regions/subproblems.hpp"

#include <algorithm>

namespace hullproof {

Place SubproblemPack::source_of(std::size_t listed) const {
  const auto [node, unit] = listing_.places[listed];
  return {static_cast<std::uint32_t>(problem_[node].source), unit};
}

void SubproblemPack::load(std::size_t node, std::span<const Subproblem> parts) {
  tuner.reset(bounds_, std::ranges::lower_bound(listing_.places, node, {}, &Place::node) -
                           listing_.places.begin());
  tuner.forms = {node, {}, {}, {}};
  for (std::size_t l = 0; l < parts.size(); ++l) {
    const Subproblem& part = parts[l];
    tuner.forms.first[l] = part.first;
    tuner.forms.count[l] = part.weights.size();
    tuner.forms.weights.resize(std::max(tuner.forms.weights.size(), part.weights.size()));
    for (std::size_t r = 0; r < part.weights.size(); ++r)
      tuner.forms.weights[r].set(l, part.weights[r]);
    for (std::size_t k = 0; part.slopes && k < part.slopes->size(); ++k) {
      tuner.choices.slope[k].set(l, static_cast<float>((*part.slopes)[k]) * (1.0F / 255));
    }
    for (const auto& [k, side, multiplier, scale] : part.splits) {
      tuner.choices.side[k].set(l, side);
      tuner.choices.multiplier[k].set(l, multiplier);
      tuner.scale[k].set(l, scale);
      tuner.split.push_back(k);
    }
  }
  std::ranges::sort(tuner.split);
  tuner.split.erase(std::unique(tuner.split.begin(), tuner.split.end()), tuner.split.end());
  for (const std::size_t k : tuner.split) tuner.choices.is_split[k] = 1;
}

std::vector<FormChange> SubproblemPack::changes_of(const Subproblem& part, std::size_t lane) const {
  std::vector<FormChange> changes;
  for (const Subproblem::Split& split : part.splits) {
    const double amount = std::round(tuner.choices.multiplier[split.index][lane] * unit_weight);
    if (amount != 0)
      changes.push_back({listing_.places[split.index], Integer(-split.side * amount)});
  }
  return changes;
}

/// A unit under its chord costs the bound up to the chord's height at the kink. One over a line
/// through the kink costs far less, once the slope is tuned.
std::vector<std::vector<Candidate>> SubproblemPack::candidates(std::span<const std::size_t> lanes,
                                                               std::size_t count) const {
  std::vector<std::vector<Candidate>> best(Tuner::lanes, std::vector<Candidate>(count));
  for (std::uint32_t k = 0; k < tuner.choices.size(); ++k) {
    const auto [node, unit] = listing_.places[k];
    const std::size_t t = problem_.offset(problem_[node].source) + unit;
    if (node == 0 || !bounds_.is_unstable(t) || tuner.sweep.coefficients[node].on[unit] == 0)
      continue;
    const auto height = static_cast<float>(-bounds_.lower[t] * bounds_.upper[t] /
                                           (bounds_.upper[t] - bounds_.lower[t]));
    const Pack<float>& c = tuner.sweep.coefficients[node].values[unit];
    for (const std::size_t l : lanes) {
      const float score = (c[l] < 0 ? -c[l] : c[l] * 0.01F) * height;
      std::vector<Candidate>& own = best[l];
      if (!(score > own.back().score) || tuner.choices.side[k][l] != 0) continue;
      own.back() = {score, k, c[l], tuner.choices.slope[k][l]};
      for (std::size_t m = count - 1; m > 0 && own[m].score > own[m - 1].score; --m)
        std::swap(own[m], own[m - 1]);
    }
  }
  return best;
}

std::vector<Candidate> SubproblemPack::choose(std::span<const std::size_t> lanes,
                                              std::size_t tries) {
  [[maybe_unused]] const Pack<float> least = tuner.pull_back(bounds_);
  const std::vector<std::vector<Candidate>> all = candidates(lanes, tries);
  std::vector<Candidate> chosen(Tuner::lanes);
  for (const std::size_t l : lanes) chosen[l] = all[l][0];
  // One pass for each side, without tuning, ranks the candidates by the sum of their bounds.
  Pack<float> best = -INFINITY;
  for (std::size_t m = 0; tries > 1 && m < tries; ++m) {
    Pack<float> merit;
    for (const float side : {-1.0F, 1.0F, 0.0F}) {
      for (const std::size_t l : lanes) {
        if (all[l][m].score == 0) continue;
        tuner.choices.side[all[l][m].index].set(l, side);
        tuner.choices.is_split[all[l][m].index] = 1;
      }
      if (side != 0) merit += tuner.pull_back(bounds_);
    }
    for (const std::size_t l : lanes) {
      if (all[l][m].score == 0 || !(merit[l] > best[l])) continue;
      best.set(l, merit[l]);
      chosen[l] = all[l][m];
    }
  }
  return chosen;
}

void SubproblemPack::store(Subproblem& part, std::size_t lane) const {
  auto slopes = std::make_shared<std::vector<std::uint8_t>>(tuner.choices.size());
  for (std::size_t k = 0; k < slopes->size(); ++k)
    (*slopes)[k] = static_cast<std::uint8_t>(tuner.choices.slope[k][lane] * 255.99F);
  part.slopes = std::move(slopes);
  for (std::size_t r = 0; r < part.weights.size(); ++r)
    part.weights[r] = tuner.forms.weights[r][lane];
  for (Subproblem::Split& split : part.splits) {
    split.multiplier = tuner.choices.multiplier[split.index][lane];
    split.scale = std::max(split.scale, split.multiplier);
  }
}

void SubproblemPack::split(const Subproblem& part, const Candidate& choice,
                           std::vector<Subproblem>& children) const {
  part.proof->steps = {};
  part.proof->steps.split_at_zero(source_of(choice.index));
  for (const float side : {-1.0F, 1.0F}) {
    Subproblem& child = children.emplace_back(part);
    child.proof = part.proof->add_branch();
    // With this multiplier, a unit that had a line through its kink starts from that line. It ends
    // near the size of the unit's coefficient, which so scales its steps.
    const float multiplier =
        std::max(choice.coefficient, 0.0F) * (side > 0 ? 1 - choice.slope : choice.slope);
    child.splits.push_back({choice.index, side, multiplier, 1.5F * std::abs(choice.coefficient)});
  }
}

}  // namespace hullproof
