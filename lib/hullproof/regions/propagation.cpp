#include "hullproof/regions/propagation.hpp"

#include <algorithm>
#include <cmath>

namespace hullproof {
namespace {

/// An input with less of its first width is settled.
constexpr double settled_width = 1.0 / 16;

double share_of_width(const FloatProblem& problem, const Bounds& bounds, std::size_t j) {
  return (bounds.upper[j] - bounds.lower[j]) / (problem.most[j] - problem.least[j]);
}

}  // namespace

bool Propagation::suits(const Bounds& root, std::span<const std::size_t> open) {
  const auto is_plain = [&](const auto& own) {
    return own.second == Scope::unstable && problem_[own.first].nonlinear == nullptr;
  };
  if (open.size() != 1 || problem_.region.has_shape() || problem_.caution != 1 ||
      problem_.free_inputs().size() <= 6 || !std::ranges::all_of(problem_.relaxed(), is_plain))
    return false;
  const std::size_t count = problem_.cases[open[0]].size();
  if (count < 2 || count > Batch<double>::group) return false;
  Batch<double>& forms = sweep.start(problem_.top());
  for (std::size_t l = 0; l < count; ++l) forms.edit(problem_.first(open[0]) + l)[l] = 1;
  const double* least = sweep.pull_back(root);
  for (std::size_t l = 0; l < count; ++l) {
    if (least[l] > -4 * sweep.charges()[l]) return true;
  }
  return false;
}

Propagation::Result Propagation::narrow(Bounds& bounds, std::size_t of_case,
                                        std::shared_ptr<const Listing>& listing,
                                        ProofSteps& steps) {
  keep_list_short(problem_, bounds, bounds.unstable_units(), listing, steps);
  // The default slopes give up much of the bound, on which all narrowing rests. These take a unit
  // for 0 unless it is nearly always positive.
  std::vector<std::uint8_t> slopes;
  choices_.reset(listing->size(), 1);
  for (std::size_t k = 0; k < listing->size(); ++k) {
    const auto [node, unit] = (*listing)[k].source;
    const bool is_active = bounds.of(node).upper[unit] > -9 * bounds.of(node).lower[unit];
    choices_.slope.fill(k, is_active ? 1 : 0);
    slopes.push_back(is_active ? slope_steps : 0);
  }
  Result result = Result::stuck;
  const std::size_t count = problem_.cases[of_case].size();
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<double> weights(count);
    weights[i] = 1;
    sweep.start(problem_.top()).edit(problem_.first(of_case) + i)[0] = 1;
    const double bound = sweep.pull_back(bounds, listing.get(), &choices_)[0];
    if (closes(problem_, bound, sweep.charges()[0])) {
      steps.close(of_case, weights, {slopes});
      return Result::closed;
    }
    // With every slope given, the checker's box lies within ours.
    const double room = std::max(-bound, 0.0) + sweep.charges()[0];
    const auto width_of = [&](std::size_t j) {
      return room / std::abs(sweep.coefficients[0][j][0]);
    };
    const auto gains = [&](std::size_t j) {
      return 4 * width_of(j) < bounds.upper[j] - bounds.lower[j] &&
             share_of_width(problem_, bounds, j) > settled_width / 16;
    };
    if (std::ranges::none_of(problem_.free_inputs(), gains)) continue;
    for (const std::uint32_t j : problem_.free_inputs()) {
      const bool rises = sweep.coefficients[0][j][0] < 0;
      bounds.tighten(j, rises, (rises ? bounds.upper[j] : -bounds.lower[j]) - width_of(j));
    }
    bounds.changed(0);
    steps.narrow(of_case, weights, {slopes});
    result = Result::narrowed;
  }
  return result;
}

/// A unit that the case needs small counts the more, the less it lacks to be positive throughout.
/// For a clause, each further literal takes three quarters off. Both halves must gain, as in the
/// two-sided rule of Jeroslow and Wang.
std::optional<std::uint32_t> Propagation::best_input(const Bounds& bounds, std::size_t of_case) {
  Batch<double>& all = sweep.start(problem_.top());
  for (std::size_t i = problem_.first(of_case); i < problem_.first(of_case + 1); ++i)
    all.edit(i)[0] = 1;
  sweep.pull_back(bounds);
  std::vector<std::pair<std::size_t, SomeEnds>> pressed;
  for (std::size_t v = 1; v < problem_.top(); ++v) {
    if (problem_[v].nonlinear == nullptr) continue;
    auto& [source, ends] = pressed.emplace_back(problem_[v].nonlinear->source, SomeEnds());
    for (const std::uint32_t i : sweep.coefficients[v].rows()) {
      if (sweep.coefficients[v][i][0] > 0 && bounds.is_unstable(problem_.offset(source) + i))
        ends.push_back(2 * i);
    }
  }
  std::vector<std::array<double, 2>> gains(problem_.inputs());
  const OnTightened add_gains = [&](std::size_t k, const Batch<double>& a, std::size_t lane) {
    const double weight = std::pow(0.25, 1 - bounds.lower[k] / bounds.upper[k]) / bounds.upper[k];
    for (const std::uint32_t j : a.rows())
      gains[j][a[j][lane] < 0 ? 0 : 1] +=
          weight * std::abs(a[j][lane]) * (bounds.upper[j] - bounds.lower[j]);
  };
  Bounds unused = bounds;
  for (const auto& [source, ends] : pressed)
    tighten_ends(problem_, unused, source, ends, Batch<double>::group, sweep, add_gains);
  std::optional<std::uint32_t> best;
  double most = -1;
  for (const std::uint32_t j : problem_.free_inputs()) {
    const auto [down, up] = gains[j];
    const double score = 1024 * down * up + down + up;
    if (share_of_width(problem_, bounds, j) < settled_width || !(score > most)) continue;
    most = score;
    best = j;
  }
  return best;
}

}  // namespace hullproof
