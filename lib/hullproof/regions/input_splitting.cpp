#include "hullproof/regions/input_splitting.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "hullproof/regions/propagation.hpp"

namespace hullproof {
namespace {

/// In values with their bounds. An outline is as large as fifty of those.
std::size_t size_of_part(const FloatProblem& problem) {
  std::size_t size = 0;
  for (std::size_t v = 0; v < problem.size(); ++v)
    size += problem[v].width * (problem[v].outlined != nullptr ? 50 : 1);
  return size;
}

}  // namespace

struct InputSplitting::Part {
  Bounds bounds;
  std::vector<std::size_t> open;
  ProofNode* proof;
  std::size_t depth = 0;
  /// The worst bound of the part that it came from.
  double bound = 0;
  /// How often that bound has been within rounding of 0.
  std::size_t ties = 0;
  std::shared_ptr<const Listing> listing = {};
  /// Whether the rounding charge has come to matter, and the depth at which it was last cut.
  bool is_stale = false;
  std::size_t refreshed = 0;
  /// Whether a Propagation suits it.
  bool propagates = false;
};

class InputSplitting::Worker {
 public:
  Worker(const FloatProblem& problem, std::uint64_t seed)
      : problem_(problem),
        cases_(problem),
        propagation_(problem),
        attack_(problem, seed),
        free_(problem.free_inputs()),
        slot_(problem.offset(problem.size())) {}

  /// Depth first, for so many boxes.
  Stop run(std::size_t boxes, const Budget& budget) {
    lead_loss_ = INFINITY;
    proved = 0;
    for (; boxes > 0 && !stack.empty() && !stop; --boxes) {
      if (boxes % 8 == 0) budget.poll();
      stack.back().propagates ? propagate() : visit(budget);
      if (!stop && points_.size() == Attack::lanes) test_points(budget);
    }
    if (!stop && !points_.empty()) test_points(budget);
    return stop;
  }

  std::size_t take_work() {
    const std::size_t before =
        std::exchange(counted_, cases_.work() + propagation_.sweep.work + attack_.work +
                                    programs_ * work_of_settling);
    return counted_ - before;
  }

  std::vector<Part> stack;
  Stop stop;
  std::optional<Attack::Start> lead;
  double proved = 0;

 private:
  void test_points(const Budget& budget) {
    if (auto found = attack_.run(points_, {&points_[0].target, 1}, 0, 0, budget)) stop = *found;
    for (std::size_t l = 0; l < points_.size(); ++l) {
      if (!(attack_.losses()[l] < lead_loss_)) continue;
      lead_loss_ = attack_.losses()[l];
      lead = points_[l];
    }
    points_.clear();
  }

  void finish() {
    proved += std::ldexp(1, -static_cast<int>(stack.back().depth));
    stack.pop_back();
  }

  void visit(const Budget& budget) {
    Part& part = stack.back();
    Bounds& bounds = part.bounds;
    ProofSteps& steps = part.proof->steps;
    // Stable units keep the wide bounds of larger boxes, and the charge grows with those. Once it
    // is a hundredth of the bound, they are tightened at every sixth level.
    const bool all = part.is_stale && part.depth >= part.refreshed + 6;
    if (all) part.refreshed = part.depth;
    slopes_.clear();
    std::ranges::fill(slot_, none);
    const OnTightened keep_slopes = [this](std::size_t value, const Batch<double>& a,
                                           std::size_t lane) {
      slot_[value] = slopes_.size();
      for (const std::uint32_t j : free_)
        slopes_.push_back(std::abs(a[j][lane]) + std::abs(a[j][lane + 1]));
    };
    tighten_again(problem_, bounds, all, steps, cases_.sweep, keep_slopes);
    std::vector<BoxCases::Open> open = cases_.close(bounds, part.open, steps, &part.listing);
    if (part.ties > 1) cases_.close_in_fractions(open, steps);
    if (open.empty()) return finish();
    part.open.clear();
    for (const BoxCases::Open& one : open) part.open.push_back(one.index);
    part.bound = open[0].bound;
    part.is_stale = open[0].bound > -100 * open[0].charge;
    points_.push_back({open[0].input, open[0].index});

    // Halving does not help where the bound is as near 0 as rounding allows, or has no gap left.
    const bool is_tie = open[0].bound > -4 * problem_.caution * open[0].charge && ++part.ties > 2;
    const bool is_deep = part.depth >= 6 * free_.size();
    if (problem_.is_enclosed()) {
      const bool is_exact_tie = is_tie &&
                                open[0].bound > -problem_.caution * open[0].charge * (65.0 / 64) &&
                                part.ties > 8;
      if (is_exact_tie || part.depth >= 40 * free_.size() + 40) return give_up(open[0]);
    } else if (is_tie || part.depth >= 40 * free_.size() ||
               (is_deep && bounds.unstable_units() <= 2)) {
      ++programs_;
      stop = settle(problem_, widened(problem_, bounds), part.open, *part.proof, budget);
      return finish();
    }
    // A box that has lost three tenths of its volume is bounded again before it is halved.
    if (open.size() == 1 && problem_.caution == 1 && cases_.narrow(bounds, open[0], steps) < 0.7)
      return;
    Place place = {0, best_input(bounds, open)};
    double middle = (bounds.lower[place.unit] + bounds.upper[place.unit]) / 2;
    if (jump_) {
      std::tie(place, middle) = *jump_;
      steps.split_at(place, middle);
    } else {
      steps.halve(place);
    }
    // The half that holds the minimiser comes first.
    divide(place, middle, place.node == 0 && open[0].input[place.unit] < middle);
  }

  void propagate() {
    Part& part = stack.back();
    Bounds& bounds = part.bounds;
    ProofSteps& steps = part.proof->steps;
    tighten_again(problem_, bounds, false, steps, propagation_.sweep, {});
    const auto result = propagation_.narrow(bounds, part.open[0], part.listing, steps);
    if (result == Propagation::Result::closed) return finish();
    if (result == Propagation::Result::narrowed) return;
    const std::optional<std::uint32_t> j = propagation_.best_input(bounds, part.open[0]);
    if (!j) {
      part.propagates = false;
      return;
    }
    // The checker's own middle may lie elsewhere.
    const double middle = std::midpoint(bounds.lower[*j], bounds.upper[*j]);
    steps.split_at({0, *j}, middle);
    divide({0, *j}, middle, true);
  }

  /// After the token of a split.
  void divide(Place place, double cut, bool lower_first) {
    Part& part = stack.back();
    ++part.depth;
    Part other = part;
    ProofNode& parent = *part.proof;
    part.proof = parent.add_branch();
    other.proof = parent.add_branch();
    part.bounds.split(place, cut, false);
    other.bounds.split(place, cut, true);
    if (lower_first) std::swap(part, other);
    stack.push_back(std::move(other));
  }

  void give_up(const BoxCases::Open& open) {
    const std::optional<Witness> found =
        witness_near(problem_, std::vector<double>(open.input.begin(), open.input.end()));
    stop = found ? Stop(*found) : Unsettled{true};
  }

  /// The gap that each unstable unit leaves in the open forms, shared among the inputs by how much
  /// of the unit's range each one causes. An early unit widens the later ones too, so each layer
  /// counts a fifth less than the one before. Without any gap the widest side wins.
  std::uint32_t best_input(const Bounds& bounds, std::span<const BoxCases::Open> open) {
    cases_.pull_back(bounds, open.first(std::min(open.size(), Batch<double>::group)));
    std::vector<double> widths;
    std::vector<double> scores;
    for (const std::uint32_t j : free_) {
      widths.push_back(bounds.upper[j] - bounds.lower[j]);
      scores.push_back(widths.back() * 1e-300);
    }
    jump_.reset();
    double all_gaps = 0;
    double of_jumps = 0;
    double largest_jump = 0;
    for (std::uint32_t z = 1; z < problem_.top(); ++z) {
      const Nonlinear* own = problem_[z].nonlinear;
      if (own == nullptr) continue;
      // A rectifier's values depend on the inputs as its source's do.
      const std::size_t source = problem_.bounded_node(own->source);
      const std::vector<double> gaps = bounds.gaps(z);
      for (std::size_t m = 0; m < gaps.size(); ++m) {
        if (gaps[m] == 0) continue;
        const double* c = cases_.sweep.coefficients[z][own->windows.owner(m)];
        double gap = 0;
        for (std::size_t l = 0; l < Batch<double>::group; ++l) gap += std::abs(c[l]) * gaps[m];
        const std::size_t i = own->windows[m];
        all_gaps += gap;
        if (const std::optional<double> level = only_jump(bounds, z, i)) {
          of_jumps += gap;
          if (gap > largest_jump) jump_ = {{z, static_cast<std::uint32_t>(i)}, *level};
          largest_jump = std::max(largest_jump, gap);
        }
        const auto input = std::ranges::find(free_, i);
        if (source == 0 && input != free_.end()) scores[input - free_.begin()] += gap;
        if (slot_[problem_.offset(source) + i] == none) continue;
        const double* slopes = &slopes_[slot_[problem_.offset(source) + i]];
        double range = 1e-300;
        for (std::size_t f = 0; f < free_.size(); ++f) range += slopes[f] * widths[f];
        const double factor = gap * std::pow(0.8, z / 2.0) / range;
        for (std::size_t f = 0; f < free_.size(); ++f) scores[f] += factor * slopes[f] * widths[f];
      }
    }
    if (2 * of_jumps < all_gaps) jump_.reset();
    return free_[std::ranges::max_element(scores) - scores.begin()];
  }

  /// The number between the levels of a staircase's value, if it has just two or three.
  std::optional<double> only_jump(const Bounds& bounds, std::size_t node, std::size_t i) const {
    const auto* own = problem_[node].node.as<Staircase>();
    if (own == nullptr) return std::nullopt;
    const Outline& outline = bounds.read_by(node).outlines[i];
    if (-(outline.sides[1].end() - 1)->y - outline.sides[0].begin()->y > 2) return std::nullopt;
    return own->parting(0, 0, &outline).level;
  }

  static constexpr std::size_t none = SIZE_MAX;

  const FloatProblem& problem_;
  BoxCases cases_;
  Propagation propagation_;
  Attack attack_;
  std::vector<std::uint32_t> free_;
  /// For each tightened value, from slot_[value] on: how steeply its bounds depend on each input.
  std::vector<double> slopes_;
  std::vector<std::size_t> slot_;
  /// From best_input, where jumps cause most of the gap, which no halving closes: the largest.
  std::optional<std::pair<Place, double>> jump_;
  std::vector<Attack::Start> points_;
  float lead_loss_ = 0;
  std::size_t programs_ = 0;
  std::size_t counted_ = 0;
};

InputSplitting::InputSplitting(const FloatProblem& problem, const Bounds& root,
                               std::vector<std::size_t> open, std::uint64_t seed)
    : problem_(problem), seed_(seed), room_(6'000'000) {
  parts_.push_back({root, std::move(open), proof.get()});
  parts_[0].propagates = Propagation(problem).suits(root, parts_[0].open);
}

bool InputSplitting::propagates() const { return std::ranges::any_of(parts_, &Part::propagates); }

InputSplitting::InputSplitting(const FloatProblem& problem, std::uint64_t seed)
    : problem_(problem), seed_(seed), room_(100'000) {}

InputSplitting::~InputSplitting() = default;

std::size_t InputSplitting::open_branches() const { return parts_.size(); }

OpenNodes InputSplitting::open_nodes() const {
  OpenNodes nodes;
  for (const Part& part : parts_) nodes.insert(part.proof);
  return nodes;
}

double InputSplitting::lowest_bound() const {
  return parts_.empty() ? 0 : std::ranges::min_element(parts_, {}, &Part::bound)->bound;
}

Json InputSplitting::schedule() const { return Json::array({rounds_, room_}); }

void InputSplitting::follow(const Json& schedule) {
  rounds_ = schedule.at(0);
  room_ = schedule.at(1);
}

std::vector<OpenBranch> InputSplitting::release() {
  std::ranges::stable_sort(parts_, {}, &Part::bound);
  std::vector<OpenBranch> branches;
  for (const Part& part : std::exchange(parts_, {})) {
    branches.push_back(
        {part.proof, Json::array({part.bounds.state(), part.open, part.depth, part.bound, part.ties,
                                  part.listing ? part.listing->state() : Json(), part.is_stale,
                                  part.refreshed, part.propagates})});
  }
  return branches;
}

void InputSplitting::adopt(const OpenBranch& branch) {
  const Json& state = branch.state;
  parts_.push_back({Bounds(problem_, state.at(0)), state.at(1), branch.proof, state.at(2),
                    state.at(3), state.at(4),
                    state.at(5).is_null() ? nullptr : std::make_shared<Listing>(problem_, state[5]),
                    state.at(6), state.at(7), state.at(8)});
}

Stop InputSplitting::advance(const Budget& budget) {
  // A round's tasks do not depend on the number of threads, so neither does the proof.
  const std::size_t tasks = std::min<std::size_t>(parts_.size(), 16);
  const std::size_t boxes = std::min<std::size_t>(8 * ++rounds_, 128);
  while (workers_.size() < tasks)
    workers_.push_back(std::make_unique<Worker>(problem_, seed_ + workers_.size()));
  // The worst parts are the likeliest to hold a witness. The deepest keep the list within 100 MB.
  const bool has_room = parts_.size() * size_of_part(problem_) < room_;
  for (std::size_t k = 0; k < tasks; ++k) {
    const auto next = has_room ? std::ranges::min_element(parts_, {}, &Part::bound)
                               : std::ranges::max_element(parts_, {}, &Part::depth);
    std::iter_swap(next, parts_.end() - 1);
    workers_[k]->stack.push_back(std::move(parts_.back()));
    parts_.pop_back();
  }
  const auto run = [&](std::size_t k) { return workers_[k]->run(boxes, budget); };
  try {
    if (Stop stop = first_stop(tasks, run)) return stop;
  } catch (const OutOfTime&) {
    collect();
    throw;
  }
  collect();
  return std::nullopt;
}

void InputSplitting::collect() {
  leads.clear();
  for (const auto& worker : workers_) {
    // A linear program that was cut short may have begun to split.
    if (!worker->stack.empty()) worker->stack.back().proof->branches.clear();
    work += worker->take_work();
    proved += std::exchange(worker->proved, 0);
    if (auto lead = std::exchange(worker->lead, {})) leads.push_back(std::move(*lead));
    std::ranges::move(worker->stack, std::back_inserter(parts_));
    worker->stack.clear();
  }
}

}  // namespace hullproof
