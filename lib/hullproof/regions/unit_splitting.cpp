#include "hullproof/regions/unit_splitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "hullproof/regions/tightening.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

struct UnitSplitting::Part {
  struct Split {
    /// In the listing.
    std::uint32_t index;
    float side;
    float multiplier;
    float scale;
  };

  std::size_t of_case;
  ProofNode* proof;
  std::vector<Split> splits = {};
  /// Where the ascent starts: the parent's best, in 255ths. Null at a root.
  std::shared_ptr<const std::vector<std::uint8_t>> slopes = {};
  std::vector<float> weights = {};
  float bound = 0;
  /// How often that bound has been within rounding of 0.
  std::size_t ties = 0;
};

class UnitSplitting::Worker {
 public:
  Worker(const FloatProblem& problem, const Bounds& bounds, const Listing& listing)
      : problem_(problem), bounds_(bounds), listing_(listing), tuner_(problem, listing) {}

  /// Closes or splits each part, and leaves the new ones in `children`.
  void run(const Budget& budget) {
    load();
    const bool at_root = !parts[0].slopes;
    const Pack<float> bound =
        tuner_.ascend(bounds_, at_root ? KNOB("ROOTSTEPS", 60) : KNOB("STEPS", 12),
                      at_root ? 0.3F : KNOB("RATE", 0.15), 0, budget);
    const std::vector<std::size_t> open = close(bound);
    if (!open.empty()) branch(open, bound, budget);
    parts.clear();
  }

  std::size_t take_work() { return tuner_.work() - std::exchange(counted_, tuner_.work()); }

  std::vector<Part> parts, children;
  Stop stop;
  std::optional<Attack::Start> lead;
  double proved = 0;

 private:
  Place source_of(std::size_t k) const {
    const auto [node, unit] = listing_.places[k];
    return {static_cast<std::uint32_t>(problem_[node].source), unit};
  }

  void load() {
    tuner_.reset(bounds_, listing_.places.size(), true);
    tuner_.forms = {problem_.top(), {}, {}, std::vector<Pack<float>>(problem_.longest_case())};
    for (std::size_t l = 0; l < parts.size(); ++l) {
      const Part& part = parts[l];
      const std::size_t count = problem_.cases[part.of_case].size();
      tuner_.forms.first[l] = problem_.first(part.of_case);
      tuner_.forms.count[l] = count;
      for (std::size_t r = 0; r < count; ++r)
        tuner_.forms.weights[r].set(
            l, part.slopes ? part.weights[r] : 1.0F / static_cast<float>(count));
      for (std::size_t k = 0; part.slopes && k < part.slopes->size(); ++k) {
        tuner_.choices.slope[k].set(l, static_cast<float>((*part.slopes)[k]) / 255);
      }
      for (const auto& [k, side, multiplier, scale] : part.splits) {
        tuner_.choices.side[k].set(l, side);
        tuner_.choices.multiplier[k].set(l, multiplier);
        tuner_.scale[k].set(l, scale);
        tuner_.split.push_back(k);
      }
    }
    std::ranges::sort(tuner_.split);
    tuner_.split.erase(std::unique(tuner_.split.begin(), tuner_.split.end()), tuner_.split.end());
  }

  void count_proved(const Part& part) {
    proved += std::ldexp(1, -static_cast<int>(part.splits.size()));
  }

  /// Writes the leaves, and returns the lanes that stay open.
  std::vector<std::size_t> close(const Pack<float>& bound) {
    std::vector<std::size_t> open;
    std::vector<std::size_t> positive;
    for (std::size_t l = 0; l < parts.size(); ++l) (bound[l] > 0 ? positive : open).push_back(l);
    const std::vector<Tuner::Rounded> found = tuner_.round(bounds_, positive);
    for (std::size_t p = 0; p < positive.size(); ++p) {
      const std::size_t l = positive[p];
      if (!closes(problem_, found[p].bound, found[p].charge)) {
        open.push_back(l);
        continue;
      }
      std::string& steps = parts[l].proof->steps;
      steps += fmt::format(" c{}{}{}", parts[l].of_case, weights_text(found[p].weights),
                           slopes_text(found[p].slopes));
      for (const Part::Split& split : parts[l].splits) {
        const double amount = std::round(tuner_.choices.multiplier[split.index][l] * unit_weight);
        const auto [node, unit] = listing_.places[split.index];
        if (amount != 0) steps += fmt::format(";+{}:{}:{:.0f}", node, unit, -split.side * amount);
      }
      count_proved(parts[l]);
    }
    return open;
  }

  struct Candidate {
    float score = 0;
    std::uint32_t index = 0;
    float coefficient = 0;
  };

  /// The units whose lines lie furthest from the rectifier, at the kink and at the optimum.
  std::vector<std::vector<Candidate>> candidates(std::span<const std::size_t> open,
                                                 std::size_t count) const {
    std::vector<std::vector<Candidate>> best(Tuner::lanes, std::vector<Candidate>(count));
    for (std::uint32_t k = 0; k < listing_.places.size(); ++k) {
      const auto [node, unit] = listing_.places[k];
      const std::size_t t = problem_.offset(problem_[node].source) + unit;
      if (node == 0 || !bounds_.is_unstable(t)) continue;
      const auto lower = static_cast<float>(bounds_.lower[t]);
      const auto upper = static_cast<float>(bounds_.upper[t]);
      const Pack<float> c = tuner_.sweep.coefficients[node].at(unit);
      const Pack<float> level = clamped(tuner_.level[k], lower, upper);
      const float chord = upper / (upper - lower);
      const float mix = KNOB("LEVEL", 0.5);
      const Pack<float> gap =
          ((level - lower) * chord - larger(level, 0)) * mix + (1 - mix) * -lower * chord;
      const Pack<float>& side = tuner_.choices.side[k];
      const Pack<float> score =
          if_less(0, side * side, 0, if_less(c, 0, -c, c * KNOB("POSB", 0.01)) * gap);
      for (const std::size_t l : open) {
        std::vector<Candidate>& own = best[l];
        if (!(score[l] > own.back().score)) continue;
        own.back() = {score[l], k, c[l]};
        for (std::size_t m = count - 1; m > 0 && own[m].score > own[m - 1].score; --m)
          std::swap(own[m], own[m - 1]);
      }
    }
    return best;
  }

  /// Tries each candidate's two sides with one pass, and puts the best first.
  void try_candidates(std::span<const std::size_t> open, std::vector<std::vector<Candidate>>& all,
                      const Pack<float>& bound) {
    std::vector<std::size_t> chosen(Tuner::lanes);
    Pack<float> best = -INFINITY;
    for (std::size_t m = 0; m < all[0].size(); ++m) {
      const auto bound_with = [&](float side) {
        for (const std::size_t l : open) {
          if (all[l][m].score > 0) tuner_.choices.side[all[l][m].index].set(l, side);
        }
        return side == 0 ? Pack<float>() : tuner_.pull_back(bounds_);
      };
      const Pack<float> low = bound_with(-1);
      const Pack<float> high = bound_with(1);
      bound_with(0);
      const float mix = KNOB("WORST", 0.5);
      const Pack<float> merit = smaller(low, high) * mix + larger(low, high) * (1 - mix) - bound;
      for (const std::size_t l : open) {
        const float own = merit[l] + KNOB("PRIOR", 0) * all[l][m].score;
        if (!(all[l][m].score > 0 && own > best[l])) continue;
        best.set(l, own);
        chosen[l] = m;
      }
    }
    for (const std::size_t l : open) std::swap(all[l][0], all[l][chosen[l]]);
  }

  void branch(std::span<const std::size_t> open, const Pack<float>& bound, const Budget& budget) {
    tuner_.pull_back(bounds_);
    keep_lead(open[0]);
    std::vector<std::vector<Candidate>> best = candidates(open, KNOB("CANDS", 4));
    if (best[0].size() > 1) try_candidates(open, best, bound);
    for (const std::size_t l : open) {
      Part& part = parts[l];
      const Candidate& choice = best[l][0];
      // Where no unit has a gap that matters, only a linear program can tell.
      if (!(choice.score > -1e-3F * bound[l]) ||
          (bound[l] > -1e-5F * choice.score && ++part.ties > 3)) {
        Bounds own = bounds_;
        for (const Part::Split& split : part.splits)
          own.split(source_of(split.index), 0, split.side > 0);
        stop = settle(problem_, widened(problem_, own), {&part.of_case, 1}, *part.proof, budget);
        if (stop) return;
        count_proved(part);
        continue;
      }
      auto slopes = std::make_shared<std::vector<std::uint8_t>>(listing_.places.size());
      for (std::size_t k = 0; k < slopes->size(); ++k)
        (*slopes)[k] = static_cast<std::uint8_t>(tuner_.choices.slope[k][l] * 255 + 0.5F);
      part.slopes = std::move(slopes);
      part.bound = bound[l];
      part.weights.clear();
      for (const Pack<float>& weight : tuner_.forms.weights) part.weights.push_back(weight[l]);
      for (Part::Split& split : part.splits) {
        split.multiplier = tuner_.choices.multiplier[split.index][l];
        split.scale = std::max(split.scale, split.multiplier);
      }
      const auto [node, unit] = source_of(choice.index);
      part.proof->steps += fmt::format(" s{}:{}", node, unit);
      for (const float side : {-1.0F, 1.0F}) {
        Part& child = children.emplace_back(part);
        child.proof = part.proof->add_branch();
        // With this multiplier, a unit that had a line through its kink starts from that line.
        const float slope = tuner_.choices.slope[choice.index][l];
        const float multiplier =
            std::max(choice.coefficient, 0.0F) * (side > 0 ? 1 - slope : slope);
        child.splits.push_back(
            {choice.index, side, multiplier,
             static_cast<float>(KNOB("BETA", 1)) * std::abs(choice.coefficient)});
      }
    }
  }

  void keep_lead(std::size_t lane) {
    if (problem_.region.has_shape()) return;
    lead = {std::vector<float>(problem_.inputs()), parts[lane].of_case};
    for (std::size_t j = 0; j < problem_.inputs(); ++j) {
      lead->input[j] = static_cast<float>(
          tuner_.sweep.coefficients[0].at(j)[lane] < 0 ? bounds_.upper[j] : bounds_.lower[j]);
    }
  }

  const FloatProblem& problem_;
  const Bounds& bounds_;
  const Listing& listing_;
  Tuner tuner_;
  std::size_t counted_ = 0;
};

UnitSplitting::UnitSplitting(const FloatProblem& problem, const Bounds& root,
                             std::vector<std::size_t> open)
    : problem_(problem), bounds_(root), open_(std::move(open)), listing_(problem) {}

UnitSplitting::~UnitSplitting() = default;

void UnitSplitting::start(bool tunes_bounds, const Budget& budget) {
  proof = std::make_unique<ProofNode>();
  listing_ = Listing(problem_);
  if (tunes_bounds) {
    work += tighten_with_tuning(problem_, bounds_, listing_, proof->steps, budget);
  } else {
    for (std::size_t v = 0; v < problem_.top(); ++v)
      proof->steps += listing_.add(problem_, bounds_, v);
  }
  parts_.clear();
  for (const std::size_t k : open_) parts_.push_back({k, proof->add_case(k, k == open_.back())});
  started_ = true;
  tuned_ = tunes_bounds;
  proved_ = 0;
}

Stop UnitSplitting::advance(const Budget& budget) {
  if (!started_) start(false, budget);
  // Tuning every unit's bounds takes about as long as some rounds, and is left for when those fail.
  if (!tuned_ && problem_.rectified().size() + (problem_.region.has_shape() ? 1 : 0) > 1 &&
      rounds_ == KNOB("TUNEAT", 2))
    start(true, budget);
  ++rounds_;
  // A round's tasks do not depend on the number of threads, so neither does the proof.
  const std::size_t tasks =
      std::min<std::size_t>((parts_.size() + Tuner::lanes - 1) / Tuner::lanes, 8);
  while (workers_.size() < tasks)
    workers_.push_back(std::make_unique<Worker>(problem_, bounds_, listing_));
  // The worst parts are the likeliest to hold a witness. The newest keep the list short.
  if (parts_.size() < 20'000 && parts_.size() > tasks * Tuner::lanes) {
    std::ranges::nth_element(parts_, parts_.end() - tasks * Tuner::lanes, std::greater(),
                             &Part::bound);
  }
  for (std::size_t k = 0; k < tasks * Tuner::lanes && !parts_.empty(); ++k) {
    workers_[k / Tuner::lanes]->parts.push_back(std::move(parts_.back()));
    parts_.pop_back();
  }
  parallel_for(tasks, [&](std::size_t k) { workers_[k]->run(budget); });
  leads.clear();
  for (const auto& worker : workers_) {
    if (worker->stop) return worker->stop;
    work += worker->take_work();
    proved_ += std::exchange(worker->proved, 0) / static_cast<double>(open_.size());
    if (auto lead = std::exchange(worker->lead, {})) leads.push_back(std::move(*lead));
    std::ranges::move(worker->children, std::back_inserter(parts_));
    worker->children.clear();
  }
  if (KNOB("TRACE", 0) > 0 && (rounds_ & (rounds_ - 1)) == 0 && !parts_.empty())
    fmt::print(stderr, "  round {} parts {} listed {} worst {} proved {}\n", rounds_, parts_.size(),
               listing_.places.size(), std::ranges::min(parts_, {}, &Part::bound).bound, proved_);
  return std::nullopt;
}

}  // namespace hullproof
