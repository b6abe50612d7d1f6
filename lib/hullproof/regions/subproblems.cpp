#include "hullproof/regions/subproblems.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace hullproof {

namespace {

/// Where the outputs are rectified, a class must have a score above 0 to win. Its slope 0 would
/// give the bound 0 in every branch, from which no split leads on. The slope 1 loses nothing, since
/// the case is met wherever that score is not positive.
std::int32_t place_of_winner(const FloatProblem& problem, const Listing& listing, const Case& one) {
  const std::size_t last = problem.graph.last();
  const auto is_positive = [](const Term& term) { return term.weight > 0; };
  const auto& [outputs, inputs, bias, strict] = one[0];
  if (problem.graph[last].as<Rectifier>() == nullptr || one.size() > 1 || !inputs.empty() ||
      (strict ? bias >= 0 : bias > 0) || std::ranges::count_if(outputs, is_positive) != 1)
    return -1;
  return listing.of(problem, last)[std::ranges::find_if(outputs, is_positive)->input];
}

}  // namespace

void SubproblemBatch::load(std::size_t node, std::span<const Subproblem> parts) {
  tuner.reset(bounds_, listing_.before(node + 1));
  tuner.forms = {node, {}, {}, {}};
  for (std::size_t l = 0; l < parts.size(); ++l) {
    const Subproblem& part = parts[l];
    tuner.forms.first[l] = part.first;
    if (node == problem_.top())
      tuner.held[l] =
          place_of_winner(problem_, listing_, problem_.cases[problem_.case_of(part.first)]);
    tuner.forms.count[l] = part.weights.size();
    tuner.forms.weights.resize(std::max(tuner.forms.weights.size(), part.weights.size()),
                               Lanes::Zero());
    for (std::size_t r = 0; r < part.weights.size(); ++r)
      tuner.forms.weights[r][l] = part.weights[r];
    for (std::size_t k = 0; part.slopes && k < part.slopes->size(); ++k)
      tuner.choices.slope.row(k)[l] = static_cast<float>((*part.slopes)[k]) * (1.0F / 255);
    for (const auto& [k, side, multiplier, scale] : part.splits) {
      if (!tuner.choices.side.is_on(k)) tuner.split.push_back(k);
      tuner.choices.side.edit(k)[l] = side;
      tuner.choices.multiplier.edit(k)[l] = multiplier;
      tuner.scale[k][l] = scale;
    }
    for (const ValueCut& cut : part.cuts) {
      add_cut(problem_, bounds_, listing_, cut, l, tuner.choices);
      tuner.cut_scales.push_back(cut.scale);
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
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> of_cuts;
  auto tuned = std::ranges::find(tuner.choices.cuts, lane, &Cut::lane);
  for (const ValueCut& cut : part.cuts)
    of_cuts[{cut.member.node, cut.member.unit}] -=
        cut.side * std::round(tuned++->multiplier * unit_weight);
  for (const auto& [member, amount] : of_cuts) {
    if (amount != 0 && std::isfinite(amount))
      changes.push_back({{member.first, member.second}, Integer(amount)});
  }
  return changes;
}

/// A split moves the bounds of one value, and with them the lines of all that reads it. The lanes
/// follow that only in part where some nodes are enclosed, so there each leaf gets its own bounds.
std::vector<Tuner::Rounded> SubproblemBatch::round(std::span<const Subproblem> parts,
                                                   std::span<const std::size_t> lanes) {
  const auto is_split = [&](std::size_t l) { return parts[l].depth > 0; };
  if (!problem_.is_enclosed() || std::ranges::none_of(lanes, is_split))
    return tuner.round(bounds_, lanes);
  std::vector<Tuner::Rounded> all;
  for (const std::size_t l : lanes) {
    Bounds own = bounds_;
    for (const Subproblem::Split& split : parts[l].splits) {
      const Listing::Entry& entry = listing_[split.index];
      if (!entry.mixes) own.move(entry.source, 0, split.side > 0);
    }
    for (const ValueCut& cut : parts[l].cuts) {
      const auto [place, at] = cut.in_proof(problem_);
      own.move(place, at, cut.side > 0);
    }
    own.settle_moves();
    std::vector<Cut> cuts;
    for (const FormChange& change : changes_of(parts[l], l)) {
      const Nonlinear& reader = *problem_[change.place.node].nonlinear;
      if (reader.mixes_members()) continue;
      const auto j = static_cast<std::uint32_t>(reader.windows[change.place.unit]);
      const Ranges<double> t = own.read_by(change.place.node);
      const double amount = change.amount.get_d() / unit_weight;
      const double end = t.outlines != nullptr
                             ? (amount < 0 ? t.outlines[j].left() : t.outlines[j].right())
                             : (amount < 0 ? t.lower : t.upper)[j];
      cuts.push_back({static_cast<std::uint32_t>(reader.source), j, 0, -1, end, amount});
    }
    all.push_back(std::move(tuner.round(own, {&l, 1}, std::move(cuts))[0]));
  }
  return all;
}

/// A unit under its chord costs the bound up to the chord's height at the kink. One over a line
/// through the kink costs far less, once the slope is tuned.
std::vector<std::vector<Candidate>> SubproblemBatch::candidates(std::span<const std::size_t> lanes,
                                                                std::size_t count) const {
  std::vector<std::vector<Candidate>> best(Tuner::lanes, std::vector<Candidate>(count));
  const auto offer = [&](std::size_t l, const Candidate& candidate) {
    std::vector<Candidate>& own = best[l];
    own.back() = candidate;
    for (std::size_t m = count - 1; m > 0 && own[m].score > own[m - 1].score; --m)
      std::swap(own[m], own[m - 1]);
  };
  std::vector<double> gaps;
  CutScores of_cuts;
  for (std::uint32_t k = listing_.before(1); k < tuner.choices.size(); ++k) {
    const Listing::Entry& entry = listing_[k];
    const Batch<float>& coefficients = tuner.sweep.coefficients[entry.node];
    if (problem_[entry.node].enclosed != nullptr) {
      score_cuts(problem_, bounds_, tuner.choices, entry.node, coefficients, of_cuts);
      for (std::size_t j = 0; j < of_cuts.members.size(); ++j) {
        for (const std::size_t l : lanes.first(of_cuts.scores.is_on(j) ? lanes.size() : 0)) {
          const float score = of_cuts.scores[j][l];
          if (score > best[l].back().score)
            offer(l, {.score = score, .cut = ValueCut{{entry.node, of_cuts.members[j]}, 0, 0, 0}});
        }
      }
      k = listing_.before(entry.node + 1) - 1;
      continue;
    }
    if (k == 0 || entry.node != listing_[k - 1].node) gaps = bounds_.gaps(entry.node);
    const auto height = static_cast<float>(gaps[entry.unit]);
    if (height == 0 || !coefficients.is_on(entry.value)) continue;
    const float* c = coefficients[entry.value];
    for (const std::size_t l : lanes) {
      const float score = (c[l] < 0 ? -c[l] : c[l] * 0.01F) * height;
      if (score > best[l].back().score && tuner.choices.side[k][l] == 0 &&
          std::cmp_not_equal(k, tuner.held[l]))
        offer(l, {score, k, c[l], tuner.choices.slope[k][l]});
    }
  }
  for (const std::size_t l : lanes) {
    for (Candidate& own : best[l]) {
      if (own.cut)
        own.cut = cut_at(problem_, bounds_, tuner.choices, own.cut->member, l, own.score);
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

/// One pass for each branch, without tuning.
Lanes SubproblemBatch::try_split(std::span<const std::size_t> lanes,
                                 const std::vector<std::vector<Candidate>>& all, std::size_t m) {
  Choices<float>& choices = tuner.choices;
  Lanes merit = Lanes::Zero();
  for (const bool second : {false, true}) {
    const std::size_t cuts = choices.cuts.size();
    std::vector<std::vector<Narrowing>> narrowings = choices.narrowings;
    std::vector<float*> tried;
    for (const std::size_t l : lanes) {
      if (all[l][m].score == 0) continue;
      if (std::optional<ValueCut> cut = all[l][m].cut) {
        cut->side = second ? 1 : -1;
        add_cut(problem_, bounds_, listing_, *cut, l, choices);
        continue;
      }
      const auto side_of = [&](std::size_t k) { return choices.side[k][l]; };
      for (const auto [k, side] : branch(all[l][m].index, second, side_of))
        *tried.emplace_back(choices.side.edit(k) + l) = side;
    }
    const Lanes own = tuner.pull_back(bounds_);
    merit = second ? Lanes(merit + own + merit.max(own) / 2) : own;
    for (float* side : tried) *side = 0;
    choices.cuts.resize(cuts);
    choices.narrowings = std::move(narrowings);
  }
  return merit;
}

std::vector<Candidate> SubproblemBatch::choose(std::span<const std::size_t> lanes,
                                               std::size_t tries) {
  const Lanes bound = tuner.pull_back(bounds_);
  const std::vector<std::vector<Candidate>> all = candidates(lanes, tries);
  // A part that few splits will close has little to gain from a better one.
  const auto is_far = [&](std::size_t l) { return -bound[l] > 4 * all[l][0].score; };
  if (2 * std::ranges::count_if(lanes, is_far) < std::ssize(lanes))
    tries = std::min<std::size_t>(tries, 8);
  std::vector<Candidate> chosen(Tuner::lanes);
  for (const std::size_t l : lanes) chosen[l] = all[l][0];
  Lanes best = Lanes::Constant(-INFINITY);
  for (std::size_t m = 0; tries > 1 && m < tries; ++m) {
    if (std::ranges::all_of(lanes, [&](std::size_t l) { return all[l][m].score == 0; })) break;
    const Lanes merit = try_split(lanes, all, m);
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
    (*slopes)[k] = static_cast<std::uint8_t>(tuner.choices.slope[k][lane] * 255.99F);
  part.slopes = std::move(slopes);
  for (std::size_t r = 0; r < part.weights.size(); ++r)
    part.weights[r] = tuner.forms.weights[r][lane];
  for (Subproblem::Split& split : part.splits) {
    split.multiplier = tuner.choices.multiplier[split.index][lane];
    split.scale = std::max(split.scale, split.multiplier);
  }
  auto tuned = std::ranges::find(tuner.choices.cuts, lane, &Cut::lane);
  for (ValueCut& cut : part.cuts) {
    cut.multiplier = tuned++->multiplier;
    cut.scale = std::max(cut.scale, static_cast<float>(cut.multiplier));
  }
}

void SubproblemBatch::split_value(const Subproblem& part, ValueCut cut,
                                  std::vector<Subproblem>& children) const {
  const auto [place, at] = cut.in_proof(problem_);
  part.proof->steps.split_at(place, at);
  for (const float side : {-1.0F, 1.0F}) {
    Subproblem& child = children.emplace_back(part);
    child.proof = part.proof->add_branch();
    ++child.depth;
    const auto earlier = std::ranges::find_if(child.cuts, [&](const ValueCut& own) {
      return own.member.node == cut.member.node && own.member.unit == cut.member.unit &&
             own.side == side;
    });
    cut.side = side;
    if (earlier == child.cuts.end()) {
      child.cuts.push_back(cut);
    } else {
      earlier->at = cut.at;
      earlier->level = cut.level;
    }
  }
}

void SubproblemBatch::split(const Subproblem& part, const Candidate& choice,
                            std::vector<Subproblem>& children) const {
  part.proof->steps = {};
  if (choice.cut) return split_value(part, *choice.cut, children);
  const Listing::Entry& entry = listing_[choice.index];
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
