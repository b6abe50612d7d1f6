#include "hullproof/regions/pairs/change_model.hpp"

#include <numeric>

namespace hullproof {
namespace {

double steepness_of(const Slope& slope) { return std::max(-slope.least, slope.most); }

/// With room for the checker's rounding of the middle.
double radius_of(const Slope& slope) {
  return (slope.most - slope.least) / 2 + 0x1p-24 * steepness_of(slope);
}

}  // namespace

BranchSlopes::BranchSlopes(const FloatProblem& problem, const ChangeRatio& ratio)
    : problem_(problem),
      ratio_(ratio),
      slopes_(ratio.node + 1),
      starts_(ratio.node + 1),
      forms_(ratio.node + 1) {}

std::size_t BranchSlopes::changes() const {
  return ratio_.measure == ChangeRatio::Measure::slope ? 1 : problem_[ratio_.node].width;
}

bool BranchSlopes::take(const SureBounds& bounds) {
  loose_.clear();
  loose_slopes_.clear();
  for (std::size_t v = 0; v <= ratio_.node; ++v) {
    const Nonlinear* own = problem_[v].nonlinear;
    if (own == nullptr) continue;
    slopes_[v].clear();
    if (!own->list_slopes(bounds.of(problem_, own->source), slopes_[v])) return false;
    starts_[v].clear();
    for (std::uint32_t k = 0; k <= slopes_[v].size(); ++k) {
      const bool is_term = k < slopes_[v].size();
      starts_[v].resize(1 + (is_term ? slopes_[v][k].value : problem_[v].width),
                        {k, static_cast<std::uint32_t>(loose_.size())});
      if (!is_term || !slopes_[v][k].is_loose) continue;
      loose_.push_back({static_cast<std::uint32_t>(v), slopes_[v][k].member});
      loose_slopes_.push_back(&slopes_[v][k]);
    }
  }
  find_reaches();
  return std::isfinite(largest_);
}

void BranchSlopes::find_reaches() {
  reaches_.assign(problem_.offset(ratio_.node + 1), 0);
  for (const std::uint32_t j : problem_.free_inputs()) reaches_[j] = 1;
  sums_.clear();
  largest_ = 1;
  for (std::size_t v = 0; v <= ratio_.node; ++v) {
    double* const own = &reaches_[problem_.offset(v)];
    for (const FloatOperand& operand : problem_[v].operands) {
      const double* const read = &reaches_[problem_.offset(operand.node)];
      for (std::size_t i = 0; i < problem_[v].width; ++i) {
        double sum = operand.rounding * sums_[operand.node] + problem_.grid_step;
        operand.exact.for_row(i, [&](std::size_t j, std::size_t place) {
          sum += std::abs(operand.weights[place]) * read[j];
        });
        own[i] += sum;
      }
    }
    for (const Slope& slope : slopes_[v]) {
      const double* const read = &reaches_[problem_.offset(problem_[v].nonlinear->source)];
      own[slope.value] +=
          steepness_of(slope) * (read[slope.plus] + (slope.minus ? read[*slope.minus] : 0));
      largest_ = std::max(largest_, steepness_of(slope));
    }
    sums_.push_back(std::accumulate(own, own + problem_[v].width, 0.0));
    largest_ = std::isnan(sums_[v]) ? INFINITY : std::max(largest_, sums_[v]);
  }
  live_.resize(reaches_.size());
  for (std::size_t k = 0; k < live_.size(); ++k) live_[k] = reaches_[k] > 0 ? 1 : 0;
}

ChangeModel BranchSlopes::model() {
  const std::size_t rows = changes() + loose_.size();
  ChangeModel found{Eigen::MatrixXd::Zero(rows, problem_.free_inputs().size()),
                    Eigen::MatrixXd::Zero(rows, loose_.size()), Eigen::VectorXd::Zero(rows),
                    Eigen::VectorXd(loose_.size())};
  for (std::size_t q = 0; q < loose_.size(); ++q) {
    const Slope& slope = *loose_slopes_[q];
    const double* const read =
        &reaches_[problem_.offset(problem_[loose_[q].node].nonlinear->source)];
    found.reaches[q] =
        radius_of(slope) * (read[slope.plus] + (slope.minus ? read[*slope.minus] : 0));
  }
  constexpr std::size_t together = 4 * Batch<double>::group;
  for (std::size_t first = 0; first < rows; first += together)
    pull(first, std::min(together, rows - first), found);
  found.errors.array() += problem_.grid_step * (problem_.inputs() + found.reaches.sum());
  found.errors *= 2 * problem_.caution;
  return found;
}

void BranchSlopes::pull(std::size_t first, std::size_t count, ChangeModel& model) {
  for (std::size_t v = 0; v <= ratio_.node; ++v) forms_[v].reset(problem_[v].width, count);
  for (std::size_t l = 0; l < count; ++l) {
    if (first + l < changes()) {
      forms_[ratio_.node].edit(changes() == 1 ? ratio_.value : first + l)[l] = 1;
      continue;
    }
    const Slope& slope = *loose_slopes_[first + l - changes()];
    Batch<double>& form = forms_[problem_[loose_[first + l - changes()].node].nonlinear->source];
    form.edit(slope.plus)[l] += radius_of(slope);
    if (slope.minus) form.edit(*slope.minus)[l] -= radius_of(slope);
  }
  Batch<double> errors(1, count);
  for (std::size_t v = ratio_.node + 1; v-- > 0;) {
    const Batch<double>& c = forms_[v];
    if (c.rows().empty()) continue;
    // Each share that comes to the node is rounded, and so are the node's own weights.
    const double shares = problem_.rounded_shares(v) + 1.0;
    double charge = 0x1p-30 * shares * shares * sums_[v] + problem_.grid_step;
    for (const FloatOperand& operand : problem_[v].operands) {
      charge += operand.rounding * sums_[operand.node];
      operand.add_transposed(c, {&live_[problem_.offset(operand.node)]}, forms_[operand.node]);
    }
    c.add_magnitudes(nullptr, charge, errors.edit(0));
    if (problem_[v].nonlinear == nullptr) continue;
    Batch<double>& below = forms_[problem_[v].nonlinear->source];
    for (const std::uint32_t i : c.rows()) {
      const auto pass_on = [&, lanes = c.lanes(), own = c[i]](std::uint32_t j, double middle) {
        double* const to = below.edit(j);
#pragma omp simd
        for (std::size_t l = 0; l < lanes; ++l) to[l] += middle * own[l];
      };
      for (auto [k, q] = starts_[v][i]; k < starts_[v][i + 1].first; ++k) {
        const Slope& slope = slopes_[v][k];
        pass_on(slope.plus, (slope.least + slope.most) / 2);
        if (slope.minus) pass_on(*slope.minus, -(slope.least + slope.most) / 2);
        if (slope.is_loose) std::copy_n(c[i], count, &model.on_loose(first, q++));
      }
    }
  }
  for (std::size_t f = 0; const std::uint32_t j : problem_.free_inputs())
    std::copy_n(forms_[0][j], count, &model.on_inputs(first, f++));
  std::copy_n(errors[0], count, &model.errors[first]);
}

double BranchSlopes::by_intervals() const {
  // The upper ends of each change and of its negative. A sum rounds its two signs apart.
  std::vector<std::array<double, 2>> ends(reaches_.size());
  ends[ratio_.input] = {1, -1};
  const auto above = [](double term) {
    return term + 0x1p-24 * std::abs(term) + (term > 0 ? 1e-300 : 0);
  };
  for (std::size_t v = 1; v <= ratio_.node; ++v) {
    std::array<double, 2>* const own = &ends[problem_.offset(v)];
    for (const FloatOperand& operand : problem_[v].operands) {
      const std::array<double, 2>* const read = &ends[problem_.offset(operand.node)];
      for (std::size_t i = 0; i < problem_[v].width; ++i) {
        operand.exact.for_row(i, [&](std::size_t j, std::size_t place) {
          const double w = operand.weights[place];
          for (const int side : {0, 1})
            own[i][side] += above(std::abs(w) * read[j][w < 0 ? 1 - side : side]);
        });
      }
    }
    for (const Slope& slope : slopes_[v]) {
      const std::array<double, 2>* const read =
          &ends[problem_.offset(problem_[v].nonlinear->source)];
      std::array<double, 2> moved = read[slope.plus];
      for (int side = 0; side < 2 && slope.minus; ++side)
        moved[side] = above(moved[side]) + above(read[*slope.minus][1 - side]);
      for (const int side : {0, 1}) {
        const auto most = [&](double s) { return std::abs(s) * moved[s < 0 ? 1 - side : side]; };
        own[slope.value][side] += above(std::max(most(slope.least), most(slope.most)));
      }
    }
  }
  return ends[problem_.offset(ratio_.node) + ratio_.value][ratio_.is_most ? 0 : 1];
}

}  // namespace hullproof
