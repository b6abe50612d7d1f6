#include "hullproof/regions/tuner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hullproof/regions/proof_tree.hpp"

namespace hullproof {
namespace {

/// Adam's usual 0.9 reacts too slowly for an ascent of ten steps.
constexpr float mean_memory = 0.7F;
constexpr float square_memory = 0.99F;

template <class Moments>
Lanes adam(Moments& moments, const Lanes& gradient) {
  Lanes step;
#pragma omp simd
  for (std::size_t l = 0; l < Tuner::lanes; ++l) {
    const float mean = moments.mean[l] * mean_memory + gradient[l] * (1 - mean_memory);
    const float square =
        moments.square[l] * square_memory + gradient[l] * gradient[l] * (1 - square_memory);
    moments.mean[l] = mean;
    moments.square[l] = square;
    // Halving the exponent's bits gives 1 / √x to within 4%, which is enough for a step length.
    step[l] = mean * std::bit_cast<float>(0x5F37'0000 -
                                          (std::bit_cast<std::int32_t>(square + 1e-30F) >> 1));
  }
  return step;
}

}  // namespace

Tuner::Tuner(const FloatProblem& problem, const Listing& listing)
    : sweep(problem), problem_(problem), listing_(listing), exact_(problem) {
  choices.are_tuned = true;
}

void Tuner::reset(const Bounds& bounds, std::size_t count) {
  choices.reset(count, lanes);
  scale.assign(count, Lanes::Zero());
  split.clear();
  cut_scales.clear();
  held.fill(-1);
  const std::vector<double> slopes = listing_.default_slopes(problem_, bounds, count);
  for (std::size_t k = 0; k < count; ++k) choices.slope.fill(k, static_cast<float>(slopes[k]));
}

Lanes Tuner::pull_back(const Bounds& bounds) {
  Batch<float>& top = sweep.start(forms.node);
  for (std::size_t l = 0; l < lanes; ++l) {
    for (std::size_t r = 0; r < forms.count[l]; ++r)
      top.edit(forms.first[l] + r)[l] = forms.weights[r][l];
  }
  return lanes_of(sweep.pull_back(bounds, &listing_, &choices));
}

void Tuner::keep_best(const Lanes& bound, const Lanes& best) {
  const Lanes takes = (best < bound).cast<float>();
  const auto keep = [&](const float* now, Lanes& kept) {
#pragma omp simd
    for (std::size_t l = 0; l < lanes; ++l) {
      const float before = kept[l];
      const float after = now[l];
      kept[l] = takes[l] > 0 ? after : before;
    }
  };
  for (std::size_t k = 0; k < choices.size(); ++k) keep(choices.slope.row(k), best_slopes_[k]);
  for (std::size_t s = 0; s < split.size(); ++s)
    keep(choices.multiplier[split[s]], best_multipliers_[s]);
  for (std::size_t r = 0; r < forms.weights.size(); ++r)
    keep(forms.weights[r].data(), best_weights_[r]);
  for (std::size_t c = 0; c < choices.cuts.size(); ++c) {
    if (takes[choices.cuts[c].lane] > 0) best_cuts_[c] = choices.cuts[c];
  }
}

Lanes Tuner::position_gradient(const Listing::Entry& entry) const {
  const EnclosedOperation& own = *problem_[entry.node].enclosed;
  const Lines<float>& lines = sweep.lines(entry.node);
  Lanes sum = Lanes::Zero();
  for (std::size_t m = entry.unit; m < entry.unit + own.members_a_position(); ++m) {
    sum += lanes_of(lines.rates[m]) *
           (lanes_of(sweep.values[own.source][own.windows[m]]) - lanes_of(lines.pivots[m]));
  }
  return sum;
}

/// So many cuts in a row take one step together, whatever their lanes.
void Tuner::step_cuts(float rate) {
  for (std::size_t first = 0; first < choices.cuts.size(); first += lanes) {
    const std::span cuts(&choices.cuts[first], std::min(lanes, choices.cuts.size() - first));
    Lanes gradient = Lanes::Zero();
    for (std::size_t c = 0; const Cut& cut : cuts)
      gradient[c++] =
          cut.side * static_cast<float>(cut.at - sweep.values[cut.node][cut.value][cut.lane]);
    const Lanes move = adam(of_cuts_[first / lanes], gradient) * rate;
    for (std::size_t c = 0; c < cuts.size(); ++c)
      cuts[c].multiplier = std::max(cuts[c].multiplier + move[c] * cut_scales[first + c], 0.0);
  }
}

void Tuner::step(float rate) {
  // What a member has over 0, or over the mix of its window.
  const auto lead = [&](const Listing::Entry& own) -> Lanes {
    const auto t = lanes_of(sweep.values[own.source.node][own.source.unit]);
    return own.mixes ? Lanes(t - lanes_of(sweep.values[own.node][own.value])) : Lanes(t);
  };
  for (std::size_t k = 0; k < choices.size(); ++k) {
    const Listing::Entry& own = listing_[k];
    const Batch<float>& c = sweep.coefficients[own.node];
    if (!c.is_on(own.value)) continue;
    const Lanes gradient = own.node == 0 ? Lanes(lanes_of(sweep.input_gain[own.unit]))
                           : problem_[own.node].enclosed != nullptr
                               ? position_gradient(own)
                               : Lanes(lanes_of(c[own.value]).max(0) * lead(own));
    auto slope = lanes_of(choices.slope.row(k));
    const Lanes moved = slope + adam(of_slopes_[k], gradient) * rate;
    // Values past the range of floats give no number.
    slope = (moved > 0).select(moved.min(1), 0);
  }
  constrain_slopes();
  for (std::size_t s = 0; s < split.size(); ++s) {
    const std::size_t k = split[s];
    const Lanes gradient = -lanes_of(choices.side[k]) * lead(listing_[k]);
    auto multiplier = lanes_of(choices.multiplier.edit(k));
    multiplier = (multiplier + adam(of_multipliers_[s], gradient) * scale[k] * rate).max(0);
  }
  step_cuts(rate);
  sweep.work += 24 * choices.size();
}

/// The slopes of a window's kept members stay a convex combination.
void Tuner::constrain_slopes() {
  for (std::size_t l = 0; l < lanes; ++l) {
    if (held[l] >= 0) choices.slope.row(held[l])[l] = 1;
  }
  for (std::size_t first = 0, end = 1; first < choices.size(); first = end++) {
    if (!listing_[first].mixes) continue;
    const Windows& windows = problem_[listing_[first].node].nonlinear->windows;
    end = first + windows.first(listing_[first].value + 1) - listing_[first].unit;
    Lanes sum = Lanes::Constant(1e-6F);
    for (std::size_t k = first; k < end; ++k)
      sum += lanes_of(choices.slope.row(k)) * (1 + lanes_of(choices.side[k]).min(0));
    const Lanes factor = sum.inverse();
    for (std::size_t k = first; k < end; ++k)
      lanes_of(choices.slope.row(k)) = (lanes_of(choices.slope.row(k)) * factor).min(1);
  }
}

/// The weights stay a convex combination.
void Tuner::step_weights(float rate) {
  std::vector<Lanes> sides(forms.weights.size(), Lanes::Zero());
  std::vector<Lanes> used = sides;
  Lanes mean = Lanes::Zero();
  for (std::size_t r = 0; r < sides.size(); ++r) {
    for (std::size_t l = 0; l < lanes; ++l) {
      if (r >= forms.count[l]) continue;
      sides[r][l] = sweep.values[forms.node][forms.first[l] + r][l];
      used[r][l] = 1;
    }
    mean += sides[r] * forms.weights[r];
  }
  Lanes sum = Lanes::Zero();
  for (std::size_t r = 0; r < sides.size(); ++r) {
    const Lanes moved = forms.weights[r] + adam(of_weights_[r], sides[r] - mean) * (rate / 2);
    sum += forms.weights[r] = moved.max(1e-6F) * used[r];
  }
  for (Lanes& weight : forms.weights) weight /= sum.max(1e-6F);
}

Lanes Tuner::ascend(const Bounds& bounds, std::size_t steps, float rate, float goal,
                    const Budget& budget) {
  constrain_slopes();
  best_slopes_.resize(choices.size());
  for (std::size_t k = 0; k < choices.size(); ++k) best_slopes_[k] = lanes_of(choices.slope.row(k));
  best_weights_ = forms.weights;
  best_multipliers_.assign(split.size(), Lanes::Zero());
  of_slopes_.assign(choices.size(), {});
  of_multipliers_.assign(split.size(), {});
  of_weights_.assign(forms.weights.size(), {});
  best_cuts_ = choices.cuts;
  of_cuts_.assign(1 + choices.cuts.size() / lanes, {});
  Lanes best = Lanes::Constant(-INFINITY);
  for (std::size_t count = 1;; ++count) {
    budget.poll();
    const Lanes bound = pull_back(bounds);
    keep_best(bound, best);
    best = (best < bound).select(bound, best);
    bool reached = true;
    for (std::size_t l = 0; l < lanes; ++l)
      reached = reached && (forms.count[l] == 0 || best[l] > goal);
    if (reached || count > steps) break;
    sweep.push_forward(bounds);
    // Adam's correction of its first moments, and a rate that falls to a tenth.
    const auto n = static_cast<float>(count);
    const float now = rate * std::sqrt(1 - std::pow(square_memory, n)) /
                      (1 - std::pow(mean_memory, n)) *
                      std::pow(0.1F, (n - 1) / static_cast<float>(steps));
    step(now);
    if (forms.weights.size() > 1) step_weights(now);
  }
  for (std::size_t k = 0; k < choices.size(); ++k) lanes_of(choices.slope.row(k)) = best_slopes_[k];
  forms.weights.swap(best_weights_);
  choices.cuts.swap(best_cuts_);
  for (std::size_t s = 0; s < split.size(); ++s)
    lanes_of(choices.multiplier.edit(split[s])) = best_multipliers_[s];
  return best;
}

std::vector<Tuner::Rounded> Tuner::round(const Bounds& bounds, std::span<const std::size_t> chosen,
                                         std::vector<Cut> cuts) {
  std::vector<Rounded> all(chosen.size());
  if (all.empty()) return all;
  // A window's slopes depend on the sign of its coefficient.
  bool has_windows = false;
  for (std::size_t k = 0; k < choices.size(); ++k) has_windows = has_windows || listing_[k].mixes;
  if (has_windows) pull_back(bounds);
  exact_choices_.reset(choices.size(), chosen.size());
  exact_choices_.cuts = std::move(cuts);
  Batch<double>& top = exact_.start(forms.node, chosen.size());
  for (std::size_t e = 0; e < chosen.size(); ++e) {
    const std::size_t l = chosen[e];
    Rounded& own = all[e];
    own.slopes.resize(choices.size());
    for (std::size_t k = 0; k < choices.size(); ++k) {
      const Listing::Entry& entry = listing_[k];
      const float* slopes =
          entry.mixes ? sweep.lines(entry.node).slopes[entry.unit] : choices.slope.row(k);
      own.slopes[k] = static_cast<std::uint8_t>(slopes[l] * (2 * slope_steps) + 1) / 2;
      exact_choices_.slope.edit(k)[e] = static_cast<double>(own.slopes[k]) / slope_steps;
    }
    for (const std::size_t k : split) {
      exact_choices_.side.edit(k)[e] = choices.side[k][l];
      exact_choices_.multiplier.edit(k)[e] =
          std::round(choices.multiplier[k][l] * unit_weight) / unit_weight;
    }
    for (std::size_t r = 0; r < forms.count[l]; ++r) own.weights.push_back(forms.weights[r][l]);
    if (own.weights.size() > 1) round_case_weights(own.weights);
    for (std::size_t r = 0; r < forms.count[l]; ++r)
      top.edit(forms.first[l] + r)[e] = own.weights[r];
  }
  const double* bound = exact_.pull_back(bounds, &listing_, &exact_choices_);
  for (std::size_t e = 0; e < chosen.size(); ++e) {
    all[e].bound = bound[e];
    all[e].charge = exact_.charges()[e];
  }
  return all;
}

}  // namespace hullproof
