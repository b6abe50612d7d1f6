#include "hullproof/regions/triangle_program.hpp"

#include <utility>

namespace hullproof {

TriangleProgram::TriangleProgram(const FloatProblem& problem)
    : problem_(problem), free_(problem.free_inputs()), wanted_(problem.offset(problem.size())) {
  for (std::size_t v = 0; v < problem.size(); ++v) values_.emplace_back(problem[v].width);
}

/// One pack of columns, from `first` on.
HULLPROOF_ON_PACKS void TriangleProgram::push_variables(const Bounds& bounds, std::size_t first) {
  constexpr std::size_t lanes = Pack<double>::lanes;
  const auto in_column = [&](std::size_t column, double value) {
    Pack<double> own;
    own.set(column - first, value);
    return own;
  };
  const auto is_here = [&](std::size_t column) {
    return first <= column && column < first + lanes;
  };
  const Pack<double> constant = first == 0 ? in_column(0, 1) : 0;
  auto kink = kinks_.begin();
  for (std::size_t v = 0; v < problem_.size(); ++v) {
    const FloatNode& node = problem_[v];
    Packs<double>& own = values_[v];
    own.clear();
    if (v == 0) {
      for (std::size_t j = 0; first == 0 && j < node.width; ++j)
        own.add(j, constant * bounds.lower[j]);
      for (std::size_t f = 0; f < free_.size(); ++f) {
        if (is_here(1 + f))
          own.add(free_[f], in_column(1 + f, bounds.upper[free_[f]] - bounds.lower[free_[f]]));
      }
    } else if (node.is_rectifier()) {
      const Packs<double>& t = values_[node.source];
      const double* lower = &bounds.lower[problem_.offset(node.source)];
      for (std::size_t i = 0; i < node.width; ++i) {
        own.values[i] = t.values[i];
        own.on[i] = t.on[i] & (lower[i] >= 0 ? 1 : 0);
      }
      for (; kink != kinks_.end() && kink->place.node == v; ++kink) {
        const std::size_t k = kink - kinks_.begin();
        const Pack<double> source = t.at(kink->place.unit);
        for (std::size_t l = 0; l < lanes; ++l) form(k)[first + l] = source[l];
        const std::size_t column = 1 + free_.size() + k;
        if (is_here(column))
          own.add(kink->place.unit, in_column(column, bounds.upper[kink->source]));
      }
    } else {
      for (std::size_t i = 0; first == 0 && i < node.width; ++i) {
        own.values[i] = constant * node.bias[i];
        own.on[i] = 1;
      }
      for (const FloatOperand& operand : node.operands) {
        work +=
            operand.forward.add_product(values_[operand.node], &wanted_[problem_.offset(v)], own);
      }
    }
  }
  for (std::size_t i = 0; i < values_.back().on.size(); ++i) {
    const Pack<double> side = values_.back().at(i);
    for (std::size_t l = 0; l < lanes; ++l) form(kinks_.size() + i)[first + l] = side[l];
  }
}

void TriangleProgram::set_up(const Bounds& bounds, const Listing& listing) {
  constexpr std::size_t lanes = Pack<double>::lanes;
  kinks_.clear();
  for (std::size_t k = 0; k < listing.places.size(); ++k) {
    const Place place = listing.places[k];
    const std::size_t source = problem_.offset(problem_[place.node].source) + place.unit;
    if (bounds.is_unstable(source)) kinks_.push_back({k, place, source});
  }
  slopes.assign(listing.places.size(), 0);
  // A value is wanted unless only rectifiers read it, and they give 0.
  for (std::size_t v = 1; v < problem_.size(); ++v) {
    const bool rectified = v < problem_.top() && problem_.rounded_shares(v) == 0;
    for (std::size_t k = problem_.offset(v); k < problem_.offset(v + 1); ++k)
      wanted_[k] = !rectified || bounds.upper[k] > 0 ? 1 : 0;
  }
  columns_ = (free_.size() + kinks_.size() + lanes) / lanes * lanes;
  forms_.resize((kinks_.size() + values_.back().on.size()) * columns_);
  for (std::size_t first = 0; first < columns_; first += lanes) push_variables(bounds, first);
}

HULLPROOF_ON_PACKS bool TriangleProgram::solve(const Bounds& bounds, std::size_t of_case,
                                               double scale) {
  const std::size_t n = 1 + free_.size() + kinks_.size();
  const std::size_t count = problem_.cases[of_case].size();
  simplex_.clear();
  simplex_.add_variable(-4, 1e6);
  for (std::size_t j = 1; j < n; ++j) simplex_.add_variable(0, j <= free_.size() ? 1 : 2);
  std::vector<double> row(n);
  // Returns the constant.
  const auto fill = [&](const double* weights_of, double factor) {
    for (std::size_t j = 0; j < n; ++j) row[j] = weights_of[j] * factor;
    return std::exchange(row[0], 0);
  };
  for (std::size_t i = 0; i < count; ++i) {
    const double constant = fill(form(kinks_.size() + problem_.first(of_case) + i), 1 / scale);
    row[0] = -1;
    simplex_.add_row(row, {}, -constant);
  }
  for (std::size_t k = 0; k < kinks_.size(); ++k) {
    const double lower = bounds.lower[kinks_[k].source];
    const double upper = bounds.upper[kinks_[k].source];
    double constant = fill(form(k), -1 / upper);
    row[1 + free_.size() + k] = 1;
    simplex_.add_row(row, -constant, {});
    constant = fill(form(k), -1 / (upper - lower));
    row[1 + free_.size() + k] = 1;
    simplex_.add_row(row, {}, -lower / (upper - lower) - constant);
  }
  work += n * n * n / 4;
  if (simplex_.solve({}) != Simplex<double>::Status::optimal) return false;

  weights.clear();
  for (std::size_t i = 0; i < count; ++i)
    weights.push_back(std::max(-simplex_.multiplier(n + i), 0.0));
  if (!(std::ranges::max(weights) > 0)) return false;
  round_case_weights(weights);
  for (std::size_t k = 0; k < kinks_.size(); ++k) {
    // The multipliers of z ≥ t and of z ≥ 0 share the coefficient of z.
    const double on_line = std::max(simplex_.multiplier(n + count + 2 * k), 0.0);
    const double on_zero = std::max(simplex_.multiplier(1 + free_.size() + k), 0.0);
    const double upper = bounds.upper[kinks_[k].source];
    const double slope = on_line + on_zero > 0
                             ? on_line / (on_line + on_zero)
                             : default_slope(upper / (upper - bounds.lower[kinks_[k].source]));
    slopes[kinks_[k].listed] = static_cast<std::uint8_t>(std::lround(slope * slope_steps));
  }
  input.assign(bounds.lower.begin(), bounds.lower.begin() + problem_.inputs());
  for (std::size_t f = 0; f < free_.size(); ++f) {
    input[free_[f]] = static_cast<float>(
        std::lerp(bounds.lower[free_[f]], bounds.upper[free_[f]], simplex_.value(1 + f)));
  }
  return true;
}

}  // namespace hullproof
