#include "hullproof/regions/pairs/sure_bounds.hpp"

#include "hullproof/regions/tightening.hpp"

namespace hullproof {

SureBounds::SureBounds(const FloatProblem& problem, const Bounds& bounds, std::size_t last)
    : last_(last) {
  std::vector<double> rooms;
  for (std::size_t v = 0; v <= last; ++v) {
    const Nonlinear* own = problem[v].nonlinear;
    rooms.push_back(std::max(bounds.room(v), own != nullptr ? rooms[own->source] : 0));
    for (std::size_t k = problem.offset(v); k < problem.offset(v + 1); ++k) {
      lower_.push_back(bounds.lower[k] - rooms[v]);
      upper_.push_back(bounds.upper[k] + rooms[v]);
    }
  }
  follow_sources(problem);
}

void SureBounds::follow_sources(const FloatProblem& problem) {
  for (std::size_t v = 1; v <= last_; ++v) {
    if (const Nonlinear* own = problem[v].nonlinear; own != nullptr && own->follows_source())
      own->interval(of(problem, own->source), &lower_[problem.offset(v)],
                    &upper_[problem.offset(v)]);
  }
}

void SureBounds::tighten(const FloatProblem& problem, Bounds& bounds, ProofSteps& steps,
                         Sweep<double>& sweep) {
  for (const std::uint32_t j : problem.free_inputs()) {
    lower_[j] = bounds.lower[j] - bounds.room(0);
    upper_[j] = bounds.upper[j] + bounds.room(0);
  }
  for (const auto& [node, scope] : problem.relaxed()) {
    if (node >= last_ || node == 0) continue;
    const std::size_t first = problem.offset(node);
    Rows values;
    std::vector<std::pair<double, double>> before;
    for (std::uint32_t i = 0; i < problem[node].width; ++i) {
      const bool is_on = upper_[first + i] > 0;
      if (scope != Scope::all && !(is_on && (scope == Scope::positive || lower_[first + i] < 0)))
        continue;
      values.push_back(i);
      before.emplace_back(bounds.lower[first + i], bounds.upper[first + i]);
    }
    const SomeEnds ends = both_ends(values);
    steps.tighten(node, ends);
    bounds.charged[node] =
        tighten_ends(problem, bounds, node, ends, area_of(problem[node]) > 1 ? 8 : 32, sweep);
    bounds.changed(node);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::size_t at = first + values[k];
      if (bounds.lower[at] > before[k].first)
        lower_[at] = std::max(lower_[at], bounds.lower[at] - bounds.room(node));
      if (bounds.upper[at] < before[k].second)
        upper_[at] = std::min(upper_[at], bounds.upper[at] + bounds.room(node));
    }
  }
  follow_sources(problem);
}

}  // namespace hullproof
