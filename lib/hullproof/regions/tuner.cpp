#include "hullproof/regions/tuner.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/regions/proof_tree.hpp"

namespace hullproof {
namespace {

/// Adam's usual 0.9 reacts too slowly for an ascent of ten steps.
constexpr float mean_memory = 0.7F;
constexpr float square_memory = 0.99F;

template <class Moments>
Pack<float> adam(Moments& moments, const Pack<float>& gradient) {
  moments.mean = moments.mean * mean_memory + gradient * (1 - mean_memory);
  moments.square = moments.square * square_memory + gradient * gradient * (1 - square_memory);
  return moments.mean * rough_inverse_root(moments.square + 1e-30F);
}

}  // namespace

Tuner::Tuner(const FloatProblem& problem, const Listing& listing)
    : sweep(problem), problem_(problem), listing_(listing), exact_(problem) {}

void Tuner::reset(const Bounds& bounds, std::size_t count) {
  choices.reset(count);
  scale.resize(count);
  split.clear();
  for (std::size_t k = 0; k < count; ++k) {
    const auto [node, unit] = listing_.places[k];
    const std::size_t t = problem_.offset(problem_[node].source) + unit;
    choices.slope[k] = node == 0 ? 0.5F
                       : bounds.is_unstable(t)
                           ? static_cast<float>(default_slope(bounds.upper[t] /
                                                              (bounds.upper[t] - bounds.lower[t])))
                           : 0;
  }
}

Pack<float> Tuner::pull_back(const Bounds& bounds) {
  Packs<float>& top = sweep.start(forms.node);
  for (std::size_t l = 0; l < lanes; ++l) {
    for (std::size_t r = 0; r < forms.count[l]; ++r) {
      top.add(forms.first[l] + r, 0);
      top.values[forms.first[l] + r].set(l, forms.weights[r][l]);
    }
  }
  return sweep.pull_back(bounds, &listing_, &choices);
}

HULLPROOF_ON_PACKS void Tuner::keep_best(const Pack<float>& bound, const Pack<float>& best) {
  const auto keep = [&](const Pack<float>& now, Pack<float>& kept) {
    kept = if_less(best, bound, now, kept);
  };
  for (std::size_t k = 0; k < choices.size(); ++k) keep(choices.slope[k], best_slopes_[k]);
  for (std::size_t s = 0; s < split.size(); ++s)
    keep(choices.multiplier[split[s]], best_multipliers_[s]);
  for (std::size_t r = 0; r < forms.weights.size(); ++r) keep(forms.weights[r], best_weights_[r]);
}

HULLPROOF_ON_PACKS void Tuner::step(const Bounds& bounds, float rate) {
  for (std::size_t k = 0; k < choices.size(); ++k) {
    const auto [node, unit] = listing_.places[k];
    const std::size_t source = problem_[node].source;
    if (sweep.coefficients[source].on[unit] == 0) continue;
    Pack<float> gradient;
    if (node == 0) {
      gradient = sweep.input_gain[unit];
    } else if (bounds.is_unstable(problem_.offset(source) + unit)) {
      gradient = larger(sweep.coefficients[node].at(unit), 0) * sweep.values[source].values[unit];
    }
    choices.slope[k] = clamped(choices.slope[k] + adam(of_slopes_[k], gradient) * rate, 0, 1);
  }
  for (std::size_t s = 0; s < split.size(); ++s) {
    const std::size_t k = split[s];
    const auto [node, unit] = listing_.places[k];
    const Pack<float> gradient = -choices.side[k] * sweep.values[problem_[node].source].at(unit);
    choices.multiplier[k] =
        larger(choices.multiplier[k] + adam(of_multipliers_[s], gradient) * scale[k] * rate, 0);
  }
  sweep.work += 24 * choices.size();
}

/// The weights stay a convex combination.
void Tuner::step_weights(float rate) {
  std::vector<Pack<float>> sides(forms.weights.size());
  std::vector<Pack<float>> used(forms.weights.size());
  Pack<float> mean;
  for (std::size_t r = 0; r < sides.size(); ++r) {
    for (std::size_t l = 0; l < lanes; ++l) {
      if (r >= forms.count[l]) continue;
      sides[r].set(l, sweep.values[forms.node].values[forms.first[l] + r][l]);
      used[r].set(l, 1);
    }
    mean += sides[r] * forms.weights[r];
  }
  Pack<float> sum;
  for (std::size_t r = 0; r < sides.size(); ++r) {
    forms.weights[r] =
        larger(forms.weights[r] + adam(of_weights_[r], sides[r] - mean) * (rate / 2), 1e-6F) *
        used[r];
    sum += forms.weights[r];
  }
  for (Pack<float>& weight : forms.weights) weight = weight / larger(sum, 1e-6F);
}

Pack<float> Tuner::ascend(const Bounds& bounds, std::size_t steps, float rate, float goal,
                          const Budget& budget) {
  best_slopes_ = choices.slope;
  best_weights_ = forms.weights;
  best_multipliers_.assign(split.size(), {});
  of_slopes_.assign(choices.size(), {});
  of_multipliers_.assign(split.size(), {});
  of_weights_.assign(forms.weights.size(), {});
  Pack<float> best = -INFINITY;
  for (std::size_t count = 1;; ++count) {
    budget.poll();
    const Pack<float> bound = pull_back(bounds);
    keep_best(bound, best);
    best = larger(bound, best);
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
    step(bounds, now);
    if (forms.weights.size() > 1) step_weights(now);
  }
  choices.slope.swap(best_slopes_);
  forms.weights.swap(best_weights_);
  for (std::size_t s = 0; s < split.size(); ++s)
    choices.multiplier[split[s]] = best_multipliers_[s];
  return best;
}

std::vector<Tuner::Rounded> Tuner::round(const Bounds& bounds,
                                         std::span<const std::size_t> chosen) {
  constexpr std::size_t together = Pack<double>::lanes;
  std::vector<Rounded> all(chosen.size());
  for (std::size_t first = 0; first < chosen.size(); first += together) {
    const std::size_t count = std::min(together, chosen.size() - first);
    exact_choices_.reset(choices.size());
    exact_choices_.is_split = choices.is_split;
    Packs<double>& top = exact_.start(forms.node);
    for (std::size_t e = 0; e < count; ++e) {
      const std::size_t l = chosen[first + e];
      Rounded& own = all[first + e];
      own.slopes.resize(choices.size());
      for (std::size_t k = 0; k < choices.size(); ++k) {
        own.slopes[k] = static_cast<std::uint8_t>(std::lround(choices.slope[k][l] * slope_steps));
        exact_choices_.slope[k].set(e, static_cast<double>(own.slopes[k]) / slope_steps);
      }
      for (const std::size_t k : split) {
        exact_choices_.side[k].set(e, choices.side[k][l]);
        exact_choices_.multiplier[k].set(
            e, std::round(choices.multiplier[k][l] * unit_weight) / unit_weight);
      }
      for (std::size_t r = 0; r < forms.count[l]; ++r) own.weights.push_back(forms.weights[r][l]);
      if (own.weights.size() > 1) round_case_weights(own.weights);
      for (std::size_t r = 0; r < forms.count[l]; ++r) {
        top.add(forms.first[l] + r, 0);
        top.values[forms.first[l] + r].set(e, own.weights[r]);
      }
    }
    const Pack<double> bound = exact_.pull_back(bounds, &listing_, &exact_choices_);
    for (std::size_t e = 0; e < count; ++e) {
      all[first + e].bound = bound[e];
      all[first + e].charge = exact_.charge[e];
    }
  }
  return all;
}

}  // namespace hullproof
