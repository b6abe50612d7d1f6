#include "hullproof/regions/subproblems.hpp"

#include <algorithm>
#include <map>

namespace hullproof {

void SubproblemBatch::load(std::size_t node, std::span<const Subproblem> parts) {
  tuner.reset(bounds_, listing_.before(node));
  tuner.forms = {node, {}, {}, {}};
  for (std::size_t l = 0; l < parts.size(); ++l) {
    const Subproblem& part = parts[l];
    tuner.forms.first[l] = part.first;
    tuner.forms.count[l] = part.weights.size();
    tuner.forms.weights.resize(std::max(tuner.forms.weights.size(), part.weights.size()),
                               Lanes::Zero());
    for (std::size_t r = 0; r < part.weights.size(); ++r)
      tuner.forms.weights[r][l] = part.weights[r];
    for (std::size_t k = 0; part.slopes && k < part.slopes->size(); ++k)
      tuner.choices.slope.row(k)[l] = static_cast<float>((*part.slopes)[k]) * (1.0F / 255);
    for (const auto& [k, side, multiplier, scale] : part.splits) {
      if (tuner.choices.side.on[k] == 0) tuner.split.push_back(k);
      tuner.choices.side.edit(k)[l] = side;
      tuner.choices.multiplier.edit(k)[l] = multiplier;
      tuner.scale[k][l] = scale;
    }
  }
}

std::vector<FormChange> SubproblemBatch::changes_of(const Subproblem& part,
                                                    std::size_t lane) const {
  const auto amount_of = [&](const Subproblem::Split& split) {
    return std::round(tuner.choices.multiplier[split.index][lane] * unit_weight);
  };
  // The member that gives a window's value stands against all that were dropped there.
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> dropped;
  for (const Subproblem::Split& split : part.splits) {
    const Listing::Entry& own = listing_[split.index];
    if (own.mixes && split.side < 0) dropped[{own.node, own.value}] += amount_of(split);
  }
  std::vector<FormChange> changes;
  for (const Subproblem::Split& split : part.splits) {
    const Listing::Entry& own = listing_[split.index];
    const double amount =
        own.mixes && split.side > 0 ? dropped[{own.node, own.value}] : amount_of(split);
    if (amount != 0) changes.push_back({own, Integer(-split.side * amount)});
  }
  return changes;
}

/// A unit under its chord costs the bound up to the chord's height at the kink. One over a line
/// through the kink costs far less, once the slope is tuned.
std::vector<std::vector<Candidate>> SubproblemBatch::candidates(std::span<const std::size_t> lanes,
                                                                std::size_t count) const {
  std::vector<std::vector<Candidate>> best(Tuner::lanes, std::vector<Candidate>(count));
  std::vector<double> gaps;
  for (std::uint32_t k = listing_.before(1); k < tuner.choices.size(); ++k) {
    const Listing::Entry& entry = listing_[k];
    if (k == 0 || entry.node != listing_[k - 1].node) gaps = bounds_.gaps(entry.node);
    const auto height = static_cast<float>(gaps[entry.unit]);
    if (height == 0 || tuner.sweep.coefficients[entry.node].on[entry.value] == 0) continue;
    const float* c = tuner.sweep.coefficients[entry.node].row(entry.value);
    for (const std::size_t l : lanes) {
      const float score = (c[l] < 0 ? -c[l] : c[l] * 0.01F) * height;
      std::vector<Candidate>& own = best[l];
      if (!(score > own.back().score) || tuner.choices.side[k][l] != 0) continue;
      own.back() = {score, k, c[l], tuner.choices.slope.row(k)[l]};
      for (std::size_t m = count - 1; m > 0 && own[m].score > own[m - 1].score; --m)
        std::swap(own[m], own[m - 1]);
    }
  }
  return best;
}

std::vector<Fixing> SubproblemBatch::branch(
    std::size_t k, bool second, const std::function<float(std::size_t)>& side_of) const {
  const Listing::Entry& entry = listing_[k];
  const Maximum& own = *problem_[entry.node].maximum;
  std::vector<std::int8_t> sides;
  for (std::size_t m = own.windows.first(entry.value); m < own.windows.first(entry.value + 1); ++m)
    sides.push_back(static_cast<std::int8_t>(side_of(k + m - entry.unit)));
  std::vector<Fixing> fixings = own.branch(entry.unit, second, bounds_.of(own.source), sides);
  for (Fixing& fixing : fixings) fixing.member += k - entry.unit;
  return fixings;
}

std::vector<Candidate> SubproblemBatch::choose(std::span<const std::size_t> lanes,
                                               std::size_t tries) {
  tuner.pull_back(bounds_);
  const std::vector<std::vector<Candidate>> all = candidates(lanes, tries);
  std::vector<Candidate> chosen(Tuner::lanes);
  for (const std::size_t l : lanes) chosen[l] = all[l][0];
  // One pass for each branch, without tuning, ranks the candidates by the sum of their bounds.
  Batch<float>& sides = tuner.choices.side;
  Lanes best = Lanes::Constant(-INFINITY);
  for (std::size_t m = 0; tries > 1 && m < tries; ++m) {
    Lanes merit = Lanes::Zero();
    for (const bool second : {false, true}) {
      std::vector<float*> tried;
      for (const std::size_t l : lanes) {
        if (all[l][m].score == 0) continue;
        const auto side_of = [&](std::size_t k) { return sides[k][l]; };
        for (const auto [k, side] : branch(all[l][m].index, second, side_of))
          *tried.emplace_back(sides.edit(k) + l) = side;
      }
      merit += tuner.pull_back(bounds_);
      for (float* side : tried) *side = 0;
    }
    for (const std::size_t l : lanes) {
      if (all[l][m].score == 0 || !(merit[l] > best[l])) continue;
      best[l] = merit[l];
      chosen[l] = all[l][m];
    }
  }
  return chosen;
}

void SubproblemBatch::store(Subproblem& part, std::size_t lane) const {
  auto slopes = std::make_shared<std::vector<std::uint8_t>>(tuner.choices.size());
  for (std::size_t k = 0; k < slopes->size(); ++k)
    (*slopes)[k] = static_cast<std::uint8_t>(tuner.choices.slope.row(k)[lane] * 255.99F);
  part.slopes = std::move(slopes);
  for (std::size_t r = 0; r < part.weights.size(); ++r)
    part.weights[r] = tuner.forms.weights[r][lane];
  for (Subproblem::Split& split : part.splits) {
    split.multiplier = tuner.choices.multiplier[split.index][lane];
    split.scale = std::max(split.scale, split.multiplier);
  }
}

void SubproblemBatch::split(const Subproblem& part, const Candidate& choice,
                            std::vector<Subproblem>& children) const {
  const Listing::Entry& entry = listing_[choice.index];
  part.proof->steps = {};
  part.proof->steps.split_member(*problem_[entry.node].nonlinear, entry);
  const auto side_of = [&](std::size_t k) {
    const auto found = std::ranges::find(part.splits, k, &Subproblem::Split::index);
    return found == part.splits.end() ? 0 : found->side;
  };
  for (const bool second : {false, true}) {
    Subproblem& child = children.emplace_back(part);
    child.proof = part.proof->add_branch();
    ++child.depth;
    for (const auto [k, side] : branch(choice.index, second, side_of)) {
      // With this multiplier, a unit that had a line through its kink starts from that line. It
      // ends near the size of the unit's coefficient, which so scales its steps.
      const float share = entry.mixes ? 0 : side > 0 ? 1 - choice.slope : choice.slope;
      child.splits.push_back({static_cast<std::uint32_t>(k), static_cast<float>(side),
                              std::max(choice.coefficient, 0.0F) * share,
                              1.5F * std::abs(choice.coefficient)});
    }
  }
}

}  // namespace hullproof
