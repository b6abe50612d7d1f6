#include "hullproof/engine/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/exact/json_values.hpp"

namespace hullproof {

Bounds::Bounds(const FloatProblem& problem)
    : lower(problem.offset(problem.size())),
      upper(lower),
      live(lower.size()),
      reach(problem.size()),
      charged(problem.size()),
      problem_(&problem) {
  std::ranges::copy(problem.least, lower.begin());
  std::ranges::copy(problem.most, upper.begin());
  for (std::size_t j = 0; j < problem.inputs(); ++j)
    largest = std::max({largest, -lower[j], upper[j]});
  if (problem.has_errors()) errors_ = std::make_shared<std::vector<double>>(lower.size());
  changed(0);
}

Bounds::Bounds(const FloatProblem& problem, const Json& state) : Bounds(problem) {
  from_bytes(state.at(0), lower);
  from_bytes(state.at(1), upper);
  from_bytes(state.at(2), live);
  from_bytes(state.at(3), reach);
  from_bytes(state.at(4), charged);
  largest = state.at(5);
  if (errors_) from_bytes(state.at(6), *errors_);
}

Json Bounds::state() const {
  return Json::array({as_bytes(lower), as_bytes(upper), as_bytes(live), as_bytes(reach),
                      as_bytes(charged), largest, errors_ ? as_bytes(*errors_) : Json()});
}

double Bounds::slack(std::size_t node) const {
  double sum = problem_->grid_step;
  for (const FloatOperand& operand : (*problem_)[node].operands) {
    sum += operand.rounding * reach[operand.node];
    // The checker's box is wider by up to a step.
    if (operand.node == 0) sum += problem_->grid_step * operand.largest * operand.terms;
  }
  return sum;
}

void Bounds::bound(std::size_t v) {
  const FloatProblem& problem = *problem_;
  const FloatNode& node = problem[v];
  if (node.nonlinear != nullptr) {
    if (!node.nonlinear->follows_source()) take_interval(v);
    return;
  }
  double gamma = 0;
  if (std::size_t k = node.roundings; problem.precision && k > 0) {
    for (const FloatOperand& operand : node.operands) k += operand.terms;
    gamma = k / (std::ldexp(1, significant_bits(*problem.precision)) - k);
  }
  charged[v] = slack(v);
  const double doubt = node.doubt == 0 ? 0 : 2 * node.doubt * (1 + largest) + problem.grid_step;
  for (std::size_t i = 0; i < node.width; ++i) {
    double middle = node.bias[i];
    double spread = charged[v] * problem.caution;
    double size = std::abs(middle) + spread;
    for (const FloatOperand& operand : node.operands) {
      const double* l = &lower[problem.offset(operand.node)];
      const double* u = &upper[problem.offset(operand.node)];
      operand.exact.for_row(i, [&](std::size_t j, std::size_t place) {
        const double w = operand.weights[place] / 2;
        middle += w * (u[j] + l[j]);
        spread += std::abs(w) * (u[j] - l[j]);
        size += std::abs(w) * (std::abs(u[j] + l[j]) + u[j] - l[j]);
      });
    }
    const std::size_t k = problem.offset(v) + i;
    if (errors_) spread += (*errors_)[k] = gamma * size + doubt;
    lower[k] = middle - spread;
    upper[k] = middle + spread;
    largest = std::isnan(size) ? INFINITY : std::max(largest, size * (1 + gamma));
  }
  changed(v);
}

void Bounds::take_interval(std::size_t v) {
  const Nonlinear& own = *(*problem_)[v].nonlinear;
  own.interval(of(own.source), &lower[problem_->offset(v)], &upper[problem_->offset(v)]);
  changed(v);
}

void Bounds::changed(std::size_t v) {
  const FloatProblem& problem = *problem_;
  const std::size_t first = problem.offset(v);
  const std::size_t width = problem[v].width;
  double sum = 0;
  for (std::size_t k = first; k < first + width; ++k) {
    const double most = std::max(-lower[k], upper[k]);
    live[k] = most > 0 ? 1 : 0;
    sum += most;
  }
  reach[v] = sum;
  for (std::size_t z = v + 1; z < problem.top(); ++z) {
    const Nonlinear* own = problem[z].nonlinear;
    if (own != nullptr && own->source == v && own->follows_source()) take_interval(z);
  }
}

void Bounds::split(Place place, double cut, bool upper_side) {
  const std::size_t k = problem_->offset(place.node) + place.unit;
  for (double* end : {&lower[k], &upper[k]})
    *end = upper_side ? std::max(*end, cut) : std::min(*end, cut);
  changed(place.node);
}

std::vector<double> Bounds::gaps(std::size_t node) const {
  const Nonlinear* own = (*problem_)[node].nonlinear;
  std::vector<double> all(own != nullptr ? own->windows.members() : 0);
  if (own != nullptr) own->gaps(of(own->source), all);
  return all;
}

std::size_t Bounds::unstable_units() const {
  std::size_t count = 0;
  for (std::size_t v = 1; v < problem_->top(); ++v)
    count += std::ranges::count_if(gaps(v), [](double gap) { return gap > 0; });
  return count;
}

}  // namespace hullproof
