#include "hullproof/regions/unit_splitting.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/regions/refinement.hpp"
#include "hullproof/regions/tightening.hpp"

namespace hullproof {
namespace {

/// Most proofs end within so many.
constexpr std::size_t rounds_before_refining = 4;

double total_gap(const FloatProblem& problem, const Bounds& bounds) {
  double sum = 0;
  for (std::size_t v = 1; v < problem.top(); ++v) {
    for (const double gap : bounds.gaps(v)) sum += gap;
  }
  return sum;
}

}  // namespace

class UnitSplitting::Worker {
 public:
  Worker(const FloatProblem& problem, const Bounds& bounds, const Listing& listing)
      : problem_(problem), bounds_(bounds), listing_(listing) {}

  /// Closes or splits each part, and leaves the new ones in `children`.
  Stop run(SubproblemBatch& batch, const Budget& budget) {
    batch_ = &batch;
    const std::size_t before = batch.tuner.work();
    batch_->load(problem_.top(), parts);
    // A child starts from its parent's optimum, and needs fewer steps.
    const bool at_root = !parts[0].slopes;
    const float rate = !problem_.is_enclosed() ? 0.4F : at_root ? 0.3F : 0.15F;
    const Lanes bound = batch_->tuner.ascend(bounds_, at_root ? 50 : 10, rate, 0, budget);
    for (std::size_t l = 0; l < parts.size(); ++l) parts[l].bound = bound[l];
    const std::vector<std::size_t> open = close();
    Stop stop = open.empty() ? std::nullopt : branch(open, budget);
    parts.clear();
    work += batch.tuner.work() - before;
    return stop;
  }

  /// For a run that has not ended: the parts stay open as they are.
  void undo() {
    for (Subproblem& part : parts) *part.proof = {std::move(part.proof->focus), {}, {}, {}};
    children = std::exchange(parts, {});
    proved = 0;
  }

  std::vector<Subproblem> parts, children;
  std::optional<Attack::Start> lead;
  double proved = 0;
  std::size_t work = 0;

 private:
  void count_proved(const Subproblem& part) {
    proved += std::ldexp(1, -static_cast<int>(part.depth));
  }

  /// Writes the leaves, and returns the lanes that stay open.
  std::vector<std::size_t> close() {
    std::vector<std::size_t> open;
    std::vector<std::size_t> positive;
    for (std::size_t l = 0; l < parts.size(); ++l)
      (parts[l].bound > 0 ? positive : open).push_back(l);
    const std::vector<Tuner::Rounded> found = batch_->round(parts, positive);
    for (std::size_t p = 0; p < positive.size(); ++p) {
      Subproblem& part = parts[positive[p]];
      const bool on_grid = closes(problem_, found[p].bound, found[p].charge);
      if (!on_grid &&
          !(part.charge > 0 && closes_in_fractions(problem_, found[p].bound, found[p].charge))) {
        part.charge = static_cast<float>(found[p].charge);
        open.push_back(positive[p]);
        continue;
      }
      part.proof->steps = {};
      const auto write = on_grid ? &ProofSteps::close : &ProofSteps::close_in_fractions;
      (part.proof->steps.*write)(problem_.case_of(part.first), found[p].weights,
                                 {found[p].slopes, batch_->changes_of(part, positive[p])});
      count_proved(part);
    }
    return open;
  }

  /// Most choices of far more signs than there are inputs belong to no input, which an ascent is
  /// slow to show. A box is spared this by the splitting of its inputs, and a large program costs
  /// too much.
  bool is_likely_empty(const Subproblem& part) const {
    return !problem_.is_enclosed() && problem_.region.has_shape() &&
           part.depth >= 2 * problem_.inputs() + 4 && batch_->tuner.choices.size() <= 100;
  }

  Stop branch(std::span<const std::size_t> open, const Budget& budget) {
    // Trying a cut of a value costs far more than trying the sign of a unit.
    const std::vector<Candidate> chosen = batch_->choose(open, problem_.is_enclosed() ? 3 : 32);
    keep_lead(open[0]);
    // Any split is worth more than a linear program on so many units.
    const float least_share =
        !problem_.is_enclosed() && batch_->tuner.choices.size() > 500 ? 0 : 1e-4F;
    for (const std::size_t l : open) {
      Subproblem& part = parts[l];
      // Values can be cut without end, but gain nothing once the gaps are far below the charges.
      const bool pays = chosen[l].score > std::max(-least_share * part.bound, 0.0F) &&
                        (!chosen[l].cut || chosen[l].score > part.charge / 16);
      if (pays && !is_likely_empty(part)) {
        batch_->store(part, l);
        batch_->split(part, chosen[l], children);
        continue;
      }
      if (problem_.is_enclosed()) {
        if (!retry(part, l)) return Unsettled{true};
        continue;
      }
      // Only a linear program can tell, also where no unit has a gap that matters.
      SafeBounds own = widened(problem_, bounds_);
      for (const Subproblem::Split& split : part.splits)
        own.fix(problem_, listing_[split.index], static_cast<std::int8_t>(split.side));
      const std::size_t of_case = problem_.case_of(part.first);
      if (Stop stop = settle(problem_, own, {&of_case, 1}, *part.proof, budget)) return stop;
      count_proved(part);
    }
    return std::nullopt;
  }

  /// With nothing left to split, only larger multipliers can close a part.
  bool retry(Subproblem& part, std::size_t lane) {
    batch_->store(part, lane);
    for (Subproblem::Split& split : part.splits) split.scale *= 2;
    for (ValueCut& cut : part.cuts) cut.scale *= 2;
    if (++part.retries > 8) return false;
    children.push_back(part);
    return true;
  }

  void keep_lead(std::size_t lane) {
    if (problem_.region.has_shape()) return;
    lead = {std::vector<float>(problem_.inputs()), problem_.case_of(parts[lane].first)};
    for (std::size_t j = 0; j < problem_.inputs(); ++j) {
      lead->input[j] = static_cast<float>(
          batch_->tuner.sweep.coefficients[0][j][lane] < 0 ? bounds_.upper[j] : bounds_.lower[j]);
    }
  }

  const FloatProblem& problem_;
  const Bounds& bounds_;
  const Listing& listing_;
  SubproblemBatch* batch_ = nullptr;
};

UnitSplitting::UnitSplitting(const FloatProblem& problem, const Bounds& root,
                             std::vector<std::size_t> open)
    : problem_(problem), bounds_(root), open_(std::move(open)), listing_(problem) {
  for (std::size_t v = 0; v < problem_.top(); ++v)
    stem_->steps.list(v, listing_.add(problem_, bounds_, v));
  plant_roots();
}

UnitSplitting::UnitSplitting(const FloatProblem& problem, const Json& setting,
                             std::vector<std::size_t> open)
    : problem_(problem),
      bounds_(problem, setting.at(0)),
      open_(std::move(open)),
      listing_(problem, setting.at(1)),
      rounds_(rounds_before_refining),
      room_(200) {}

UnitSplitting::~UnitSplitting() = default;

Json UnitSplitting::setting() const { return Json::array({bounds_.state(), listing_.state()}); }

OpenNodes UnitSplitting::open_nodes() const {
  OpenNodes nodes;
  for (const Subproblem& part : parts_) nodes.insert(part.proof);
  return nodes;
}

double UnitSplitting::lowest_bound() const {
  return parts_.empty() ? 0 : std::ranges::min_element(parts_, {}, &Subproblem::bound)->bound;
}

/// The stem is named by the branch that leads to it from each node. The others hold lemmas.
Json UnitSplitting::schedule() const {
  std::vector<std::uint8_t> path;
  const auto leads_to_stem = [&](const auto& self, const ProofNode& node) -> bool {
    for (std::size_t k = 0; &node != stem_ && k < node.branches.size(); ++k) {
      path.push_back(k);
      if (self(self, *node.branches[k])) return true;
      path.pop_back();
    }
    return &node == stem_;
  };
  leads_to_stem(leads_to_stem, *proof);
  return Json::array({rounds_, room_, schedule_.state(), path});
}

void UnitSplitting::follow(const Json& schedule) {
  rounds_ = schedule.at(0);
  room_ = schedule.at(1);
  schedule_.restore(schedule.at(2));
  for (const std::size_t k : schedule.at(3)) stem_ = stem_->branches.at(k).get();
}

std::vector<OpenBranch> UnitSplitting::release() {
  std::ranges::stable_sort(parts_, {}, &Subproblem::bound);
  std::vector<OpenBranch> branches;
  // Slopes only shorten an ascent, and would be most of a long list. The lowest parts keep theirs.
  const std::size_t with_slopes = 30'000'000 / (1 + listing_.size());
  for (Subproblem& part : std::exchange(parts_, {})) {
    if (branches.size() > with_slopes) part.slopes = nullptr;
    branches.push_back(
        {part.proof, Json::array({part.first, as_bytes(part.weights), as_bytes(part.splits),
                                  part.slopes ? as_bytes(*part.slopes) : Json(), part.bound,
                                  part.depth, as_bytes(part.cuts)})});
    part = {};
  }
  return branches;
}

void UnitSplitting::adopt(const OpenBranch& branch) {
  const Json& state = branch.state;
  Subproblem& part = parts_.emplace_back(Subproblem{state.at(0), {}, branch.proof});
  from_bytes(state.at(1), part.weights);
  from_bytes(state.at(2), part.splits);
  if (!state.at(3).is_null())
    part.slopes = std::make_shared<std::vector<std::uint8_t>>(state[3].get_binary());
  part.bound = state.at(4);
  part.depth = state.at(5);
  from_bytes(state.at(6), part.cuts);
}

void UnitSplitting::plant_roots() {
  parts_.clear();
  for (const std::size_t k : open_) {
    const std::size_t count = problem_.cases[k].size();
    parts_.push_back({problem_.first(k),
                      std::vector<float>(count, 1.0F / static_cast<float>(count)),
                      stem_->add_case(k, k == open_.back())});
  }
  proved = 0;
}

/// Starts again on tighter bounds.
void UnitSplitting::refine(const Budget& budget) {
  const double before = total_gap(problem_, bounds_);
  const std::size_t splits = schedule_.start_refining(work);
  Bounds tighter = bounds_;
  Listing listing(problem_);
  ProofNode lemmas;
  ProofNode* end = &lemmas;
  const std::size_t cost = refine_bounds(problem_, tighter, listing, splits, end, budget);
  bounds_ = std::move(tighter);
  listing_ = std::move(listing);
  stem_->steps.append(lemmas.steps);
  stem_->branches = std::move(lemmas.branches);
  if (end != &lemmas) stem_ = end;
  work += cost;
  plant_roots();
  schedule_.end_refining(work, cost, total_gap(problem_, bounds_) / before);
}

Stop UnitSplitting::advance(const Budget& budget) {
  if (schedule_.is_due(work, proved)) refine(budget);
  // A round's tasks do not depend on the number of threads, so neither does the proof. Each leaves
  // more parts behind at every level of a dive, so a long list gets fewer.
  const std::size_t bytes =
      parts_.size() * (4'000 + listing_.size() + sizeof(Subproblem::Split) * parts_.back().depth);
  const std::size_t most = bytes < 50'000'000 ? 8 : bytes < 150'000'000 ? 2 : 1;
  const std::size_t tasks = std::min((parts_.size() + Tuner::lanes - 1) / Tuner::lanes, most);
  while (workers_.size() < tasks)
    workers_.push_back(std::make_unique<Worker>(problem_, bounds_, listing_));
  // The worst parts are the likeliest to hold a witness. The newest keep the list short.
  if (parts_.size() < room_ && parts_.size() > tasks * Tuner::lanes) {
    std::ranges::nth_element(parts_, parts_.end() - tasks * Tuner::lanes, std::greater(),
                             &Subproblem::bound);
  }
  for (std::size_t k = 0; k < tasks * Tuner::lanes && !parts_.empty(); ++k) {
    workers_[k / Tuner::lanes]->parts.push_back(std::move(parts_.back()));
    parts_.pop_back();
  }
  try {
    const auto run = [&](std::size_t k) { return workers_[k]->run(batches_.local(), budget); };
    if (Stop stop = first_stop(tasks, run)) return stop;
  } catch (const OutOfTime&) {
    collect();
    throw;
  }
  const std::size_t before = work;
  collect();
  schedule_.note(work, parts_.size() < room_ ? std::optional(lowest_bound()) : std::nullopt);
  // One layer on a box has exact bounds already.
  if (++rounds_ == rounds_before_refining &&
      problem_.relaxed().size() + (problem_.region.has_shape() ? 1 : 0) > 1)
    schedule_.begin((work - before) / tasks, listing_.size());
  return std::nullopt;
}

void UnitSplitting::collect() {
  leads.clear();
  for (const auto& worker : workers_) {
    if (!worker->parts.empty()) worker->undo();
    work += std::exchange(worker->work, 0);
    proved += std::exchange(worker->proved, 0) / static_cast<double>(open_.size());
    if (auto lead = std::exchange(worker->lead, {})) leads.push_back(std::move(*lead));
    std::ranges::move(worker->children, std::back_inserter(parts_));
    worker->children.clear();
  }
}

}  // namespace hullproof
