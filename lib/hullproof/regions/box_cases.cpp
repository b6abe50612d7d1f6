#include "hullproof/regions/box_cases.hpp"

#include <algorithm>
#include <utility>

namespace hullproof {

void BoxCases::bound_inequalities(const Bounds& bounds, std::span<const std::size_t> cases) {
  constexpr std::size_t lanes = 4 * Batch<double>::group;
  lines_.resize(problem_[problem_.top()].width);
  std::vector<std::size_t> rows;
  for (const std::size_t k : cases) {
    for (std::size_t i = problem_.first(k); i < problem_.first(k + 1); ++i) rows.push_back(i);
  }
  for (std::size_t first = 0; first < rows.size(); first += lanes) {
    const std::size_t count = std::min(lanes, rows.size() - first);
    Batch<double>& forms = sweep.start(problem_.top(), count);
    for (std::size_t l = 0; l < count; ++l) forms.edit(rows[first + l])[l] = 1;
    const double* least = sweep.pull_back(bounds);
    for (std::size_t l = 0; l < count; ++l) {
      Line& line = lines_[rows[first + l]];
      line.bound = least[l];
      line.charge = sweep.charges()[l];
      line.weights.resize(problem_.inputs());
      for (std::size_t j = 0; j < problem_.inputs(); ++j)
        line.weights[j] = sweep.coefficients[0][j][l];
    }
  }
}

BoxCases::Open BoxCases::best_inequality(const Bounds& bounds, std::size_t of_case) const {
  const std::size_t n = problem_.inputs();
  const std::span<const Line> lines(&lines_[problem_.first(of_case)],
                                    problem_.cases[of_case].size());
  const auto best = std::ranges::max_element(lines, {}, &Line::bound);
  Open open{of_case, std::vector<double>(lines.size()), best->bound, best->charge,
            std::vector<float>(n)};
  open.weights[best - lines.begin()] = 1;
  for (std::size_t j = 0; j < n; ++j)
    open.input[j] = static_cast<float>(best->weights[j] < 0 ? bounds.upper[j] : bounds.lower[j]);
  return open;
}

void BoxCases::keep_better(const Bounds& bounds, Open& open, Open other) {
  other.bound = pull_back(bounds, {&other, 1})[0];
  other.charge = sweep.charges()[0];
  if (other.bound > open.bound) open = std::move(other);
}

/// The best mix of the inequalities' lines, by a linear program.
void BoxCases::mix_lines(const Bounds& bounds, Open& open) {
  const std::size_t n = problem_.inputs();
  const std::span<const Line> lines(&lines_[problem_.first(open.index)], open.weights.size());
  if (lines.size() == 1 || !(open.bound < 0) || problem_.region.has_shape()) return;

  // In units of the best bound, and with the box as the unit cube.
  const double scale = -1 / open.bound;
  simplex_.clear();
  simplex_.add_variable(-2, 1e6);
  for (std::size_t j = 0; j < n; ++j) simplex_.add_variable(0, 1);
  std::vector<double> row(1 + n, -1);
  for (const Line& line : lines) {
    double at_corner = line.bound * scale;
    for (std::size_t j = 0; j < n; ++j) {
      row[1 + j] = line.weights[j] * (bounds.upper[j] - bounds.lower[j]) * scale;
      at_corner -= std::min(row[1 + j], 0.0);
    }
    simplex_.add_row(row, {}, -at_corner);
  }
  if (simplex_.solve({}) == Simplex<double>::Status::stalled) return;
  std::vector<double> mix;
  for (std::size_t i = 0; i < lines.size(); ++i)
    mix.push_back(std::max(-simplex_.multiplier(1 + n + i), 0.0));
  if (std::ranges::count_if(mix, [](double weight) { return weight > 0; }) < 2) return;
  for (std::size_t j = 0; j < n; ++j) {
    open.input[j] =
        static_cast<float>(std::lerp(bounds.lower[j], bounds.upper[j], simplex_.value(1 + j)));
  }
  round_case_weights(mix);
  keep_better(bounds, open, {open.index, mix, 0, 0, open.input});
}

void BoxCases::set_up_program(const Bounds& bounds, std::size_t unstable,
                              std::shared_ptr<const Listing>& listing, ProofSteps& steps) {
  keep_list_short(problem_, bounds, unstable, listing, steps);
  listing_ = listing;
  usual_slopes_ = listing_->default_slopes(problem_, bounds, listing_->size());
  program_.set_up(bounds.of(0), nullptr, Conditions::left_out);
}

/// The best slopes and weights for a case, from the linear program of the relaxations.
void BoxCases::solve_program(const Bounds& bounds, Open& open) {
  program_.aim_at(open.index, -open.bound);
  program_.solve({});
  if (!program_.has_point()) return;
  Open found{open.index, program_.case_weights(), 0, 0, {}};
  if (!(std::ranges::max(found.weights) > 0)) return;
  round_case_weights(found.weights);
  std::vector<double> slopes = usual_slopes_;
  for (const auto& [place, slope] : program_.slopes()) {
    const std::int32_t k = listing_->of(problem_, place.node)[place.unit];
    if (k >= 0) slopes[k] = slope;
  }
  for (const double slope : slopes) found.slopes.push_back(std::lround(slope * slope_steps));
  for (const double x : program_.input()) found.input.push_back(static_cast<float>(x));
  keep_better(bounds, open, std::move(found));
}

const double* BoxCases::pull_back(const Bounds& bounds, std::span<const Open> forms) {
  Batch<double>& top = sweep.start(problem_.top(), forms.size());
  for (std::size_t l = 0; l < forms.size(); ++l) {
    for (std::size_t i = 0; i < forms[l].weights.size(); ++i)
      top.edit(problem_.first(forms[l].index) + i)[l] = forms[l].weights[i];
  }
  const auto tuned =
      std::ranges::find_if(forms, [](const Open& form) { return !form.slopes.empty(); });
  if (tuned == forms.end()) return sweep.pull_back(bounds);
  // A lane without slopes of its own borrows some, which is good enough to choose a split.
  choices_.reset(tuned->slopes.size(), forms.size());
  for (std::size_t k = 0; k < choices_.size(); ++k) {
    choices_.slope.fill(k, static_cast<double>(tuned->slopes[k]) / slope_steps);
    for (std::size_t l = 1; l < forms.size(); ++l) {
      if (!forms[l].slopes.empty())
        choices_.slope.row(k)[l] = static_cast<double>(forms[l].slopes[k]) / slope_steps;
    }
  }
  return sweep.pull_back(bounds, listing_.get(), &choices_);
}

std::vector<BoxCases::Open> BoxCases::close(const Bounds& bounds,
                                            std::span<const std::size_t> cases, ProofSteps& steps,
                                            std::shared_ptr<const Listing>* listing) {
  bound_inequalities(bounds, cases);
  std::vector<Open> open;
  // The program's cost grows with the cube of the unstable units, and passes that of a box here.
  constexpr std::size_t most_unstable = 24;
  const std::size_t unstable =
      listing == nullptr || problem_.is_enclosed() ? most_unstable + 1 : bounds.unstable_units();
  bool is_set_up = false;
  for (const std::size_t k : cases) {
    Open own = best_inequality(bounds, k);
    if (own.bound < 0 && unstable > 0 && unstable <= most_unstable) {
      if (!std::exchange(is_set_up, true)) set_up_program(bounds, unstable, *listing, steps);
      solve_program(bounds, own);
    }
    if (own.slopes.empty()) mix_lines(bounds, own);
    if (closes(problem_, own.bound, own.charge)) {
      steps.close(k, own.weights, {own.slopes});
    } else {
      if (std::isnan(own.bound)) own.bound = -INFINITY;
      open.push_back(std::move(own));
    }
  }
  std::ranges::stable_sort(open, {}, &Open::bound);
  return open;
}

void BoxCases::close_in_fractions(std::vector<Open>& open, ProofSteps& steps) const {
  std::erase_if(open, [&](const Open& own) {
    if (!closes_in_fractions(problem_, own.bound, own.charge)) return false;
    steps.close_in_fractions(own.index, own.weights, {own.slopes});
    return true;
  });
}

double BoxCases::narrow(Bounds& bounds, const Open& open, ProofSteps& steps) {
  // The share of the volume that a form leaves, and with `apply` the narrower box.
  const auto shrink = [&](double bound, const auto& weight, bool apply) {
    double volume = 1;
    for (std::size_t j = 0; j < problem_.inputs() && bound < 0; ++j) {
      const double width = -bound / std::abs(weight(j));
      if (!(width < bounds.upper[j] - bounds.lower[j])) continue;
      volume *= width / (bounds.upper[j] - bounds.lower[j]);
      if (apply)
        bounds.tighten(j, weight(j) < 0,
                       weight(j) < 0 ? bounds.upper[j] - width : -bounds.lower[j] - width);
      if (apply)
        bounds.charged[0] = std::max(bounds.charged[0], sweep.charges()[0] / std::abs(weight(j)));
    }
    return volume;
  };
  // A step costs the checker a pass, so it must cut off a tenth of the box.
  constexpr double worthwhile = 0.9;
  std::vector<Open> forms;
  for (std::size_t i = 0; i < open.weights.size(); ++i) {
    const Line& line = lines_[problem_.first(open.index) + i];
    if (shrink(
            line.bound, [&](std::size_t j) { return line.weights[j]; }, false) > worthwhile)
      continue;
    forms.push_back({open.index, std::vector<double>(open.weights.size()), 0, 0, {}});
    forms.back().weights[i] = 1;
  }
  if (std::ranges::max(open.weights) < 1 || !open.slopes.empty()) forms.insert(forms.begin(), open);
  double left = 1;
  for (const Open& form : forms) {
    const double bound = pull_back(bounds, {&form, 1})[0];
    const auto weight = [&](std::size_t j) { return sweep.coefficients[0][j][0]; };
    // So near 0, the checker's box would differ too much from ours.
    if (bound > -64 * sweep.charges()[0] || shrink(bound, weight, false) > worthwhile) continue;
    left *= shrink(bound, weight, true);
    bounds.changed(0);
    steps.narrow(open.index, form.weights, {form.slopes});
  }
  return left;
}

}  // namespace hullproof
