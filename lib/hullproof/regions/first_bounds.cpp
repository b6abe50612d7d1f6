#include "hullproof/regions/first_bounds.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>

#include "hullproof/regions/tightening.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

class FirstBounds {
 public:
  FirstBounds(const FloatProblem& problem, ProofSteps& steps, const Budget& budget)
      : bounds(problem), problem_(problem), steps_(steps), budget_(budget), sweeps_([&problem] {
          return Sweep<double>(problem);
        }) {}

  void tighten(std::size_t node, Scope scope, const BeforePasses& before_passes) {
    steps_.bound_up_to(node);
    const Rows values = values_within(problem_, bounds, node, scope);
    const double work = values.empty() ? 0 : plan_passes(node, values);
    if (before_passes) before_passes(work);
    // The token for whole values is far shorter, which counts where the passes take no time.
    if (problem_.is_all_needed(node) && (scope == Scope::all || work < 1e6)) {
      steps_.tighten(node, scope);
      run(node, both_ends(values));
    } else {
      budget_.progress(fmt::format("first bounds: node {} of {}", node, problem_.top() - 1));
      tighten_from_above(node, values, scope);
    }
    bounds.changed(node);
  }

  Bounds bounds;

 private:
  /// Sets the lanes of a pass, and returns about the work of them all. More lanes share the cost
  /// of finding the rows, but their windows must mostly overlap.
  double plan_passes(std::size_t node, const Rows& values) {
    constexpr std::size_t group = Batch<double>::group;
    const double passes = 2.0 * values.size() / group;
    const std::size_t area = area_of(problem_[node]);
    together_ = problem_[node].nonlinear != nullptr ? group : 4 * group;
    if (area == 1) return passes * problem_.graph.products(node) / 4;
    Sweep<double>& sweep = sweeps_.local();
    const std::size_t before = sweep.work;
    sweep.start(node).edit(values[values.size() / 2])[0] = 1;
    sweep.pull_back(bounds);
    double rows = 0;
    for (std::size_t v = 0; v <= node; ++v) rows += sweep.coefficients[v].rows().size();
    const double side = std::sqrt(area * rows / problem_.offset(node + 1));
    double positions = 1;
    for (std::size_t k = 1; k < values.size(); ++k)
      positions += values[k] % area != values[k - 1] % area ? 1 : 0;
    const double lanes = values.size() / positions * std::max(side, 1.0);
    together_ = group * std::clamp<std::size_t>(std::lround(lanes / group), 1, 4);
    return passes * (sweep.work - before);
  }

  /// A value that a rectifier takes to 0 needs no lower end, and most of them are such.
  void tighten_from_above(std::size_t node, const Rows& values, Scope scope) {
    SomeEnds ends;
    for (const std::uint32_t i : values) ends.push_back(2 * i + 1);
    run(node, ends);
    for (const std::uint32_t i : values) {
      if (scope == Scope::all || bounds.of(node).upper[i] > 0) ends.push_back(2 * i);
    }
    run(node, std::span(ends).subspan(values.size()));
    steps_.tighten(node, ends);
  }

  void run(std::size_t node, std::span<const std::uint32_t> ends) {
    const std::size_t block = together_ * (problem_[node].width < 128 ? 4 : 1 + ends.size() / 1024);
    std::vector<double> charges(1 + ends.size() / block, bounds.charged[node]);
    parallel_blocks(ends.size(), block, [&](std::size_t begin, std::size_t end) {
      budget_.poll();
      charges[begin / block] = tighten_ends(
          problem_, bounds, node, ends.subspan(begin, end - begin), together_, sweeps_.local());
    });
    bounds.charged[node] = std::max(bounds.charged[node], std::ranges::max(charges));
  }

  const FloatProblem& problem_;
  ProofSteps& steps_;
  const Budget& budget_;
  tbb::enumerable_thread_specific<Sweep<double>> sweeps_;
  std::size_t together_ = Batch<double>::group;
};

}  // namespace

Bounds first_bounds(const FloatProblem& problem, ProofSteps& steps, const Budget& budget,
                    const BeforePasses& before_passes) {
  FirstBounds first(problem, steps, budget);
  Bounds& bounds = first.bounds;
  std::size_t next = 1;
  for (const auto& [v, scope] : problem.relaxed()) {
    for (; next <= v; ++next) bounds.bound(next);
    if (bounds.unbounded) return std::move(bounds);
    // Intervals are exact for a node that reads a box alone, and a function of each value or a
    // maximum gains little on them.
    const bool reads_box = !problem.region.has_shape() && problem[v].operands.size() == 1 &&
                           problem[v].operands[0].node == 0;
    if (reads_box || problem[v].maximum != nullptr || problem[v].outlined != nullptr) continue;
    if (is_loose(problem, bounds, v)) first.tighten(v, scope, before_passes);
  }
  for (; next < problem.top(); ++next) bounds.bound(next);
  steps.bound_up_to(problem.top() - 1);
  return std::move(bounds);
}

/// Three of the grid's 61 bits are spare.
int choose_grid(FloatProblem& problem, double largest) {
  int exponent = 0;
  std::frexp(std::max(largest, 0x1p-200), &exponent);
  problem.grid_step = std::ldexp(1, exponent - 50);
  return 58 - exponent;
}

std::optional<Bounds> bounds_on_grid(FloatProblem& problem, ProofSteps& steps,
                                     std::optional<int>& grid, const Budget& budget,
                                     const BeforePasses& before_passes, double largest) {
  if (!problem.is_moderate()) return std::nullopt;
  // The line across a jump can have an intercept of 2^12.
  largest = std::max({largest, problem.largest_value(), problem.is_enclosed() ? 0x1p12 : 0});
  grid = choose_grid(problem, largest);
  Bounds root(problem);
  // The charges of a far finer grid would not cover those of the one that the bounds need.
  for (double step = 0; problem.grid_step > 0x1p20 * step; grid = choose_grid(problem, largest)) {
    step = problem.grid_step;
    steps = {};
    root = first_bounds(problem, steps, budget, before_passes);
    if (root.unbounded) return std::nullopt;
    root.bound(problem.top());
    largest = std::max(largest, root.largest);
    if (!(largest < FloatProblem::moderate)) return std::nullopt;
  }
  for (std::size_t v = 1; v < problem.top(); ++v) {
    if (problem[v].enclosed != nullptr) root.changed(v);
  }
  return root;
}

}  // namespace hullproof
