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
  for (std::size_t v = 0; v < problem.top(); ++v) {
    if (problem[v].enclosed != nullptr) relax(v);
  }
}

Json Bounds::state() const {
  return Json::array({as_bytes(lower), as_bytes(upper), as_bytes(live), as_bytes(reach),
                      as_bytes(charged), largest, errors_ ? as_bytes(*errors_) : Json()});
}

Ranges<double> Bounds::read_by(std::size_t node) const {
  Ranges<double> read = of((*problem_)[node].nonlinear->source);
  if ((*problem_)[node].outlined != nullptr) read.outlines = relaxations_[node]->outlines.data();
  return read;
}

double Bounds::slack(std::size_t node) const {
  if ((*problem_)[node].enclosed != nullptr) return relaxations_[node]->slack;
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
  if (node.enclosed != nullptr) return enclose(v);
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
    if (k < problem.never_negative.size() && problem.never_negative[k])
      lower[k] = std::max(lower[k], 0.0);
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

void Bounds::enclose(std::size_t v) {
  const FloatProblem& problem = *problem_;
  take_interval(v);
  for (std::uint32_t i = 0; i < problem[v].width; ++i) {
    // The intercept of a line can be many times a bound.
    const double size = 64 * (std::abs(of(v).lower[i]) + std::abs(of(v).upper[i]));
    if (!(size < problem.limit) && !unbounded) unbounded = {static_cast<std::uint32_t>(v), i};
    largest = std::max(largest, unbounded ? INFINITY : size);
  }
  relax(v);
}

void Bounds::relax(std::size_t v) {
  const FloatNode& node = (*problem_)[v];
  if (relaxations_.size() <= v) relaxations_.resize(v + 1);
  std::shared_ptr<Relaxation>& own = relaxations_[v];
  own = own ? std::make_shared<Relaxation>(*own) : std::make_shared<Relaxation>();
  const bool is_new = own->outlines.empty();
  own->outlines.resize(node.outlined != nullptr ? node.width : 0);
  const Ranges<double> t = of(node.enclosed->source);
  for (std::size_t i = 0; i < own->outlines.size(); ++i) {
    const std::array ends = {t.lower[i], t.upper[i], of(v).lower[i], of(v).upper[i]};
    if (is_new || own->outlines[i].bounds != ends) own->outlines[i] = node.outlined->outline(ends);
  }
  own->slack = node.enclosed->slack(read_by(v), problem_->grid_step);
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
  for (std::size_t z = v; z < relaxations_.size(); ++z) {
    if (relaxations_[z] && (z == v || problem[z].enclosed->source == v)) relax(z);
  }
}

void Bounds::move(Place place, double cut, bool upper_side) {
  const std::size_t k = problem_->offset(place.node) + place.unit;
  for (double* end : {&lower[k], &upper[k]})
    *end = upper_side ? std::max(*end, cut) : std::min(*end, cut);
  if (std::ranges::count(moved_, place.node) == 0) moved_.push_back(place.node);
}

void Bounds::settle_moves() {
  for (const std::uint32_t node : moved_) changed(node);
  moved_.clear();
}

std::vector<double> Bounds::gaps(std::size_t node) const {
  const Nonlinear* own = (*problem_)[node].nonlinear;
  std::vector<double> all(own != nullptr ? own->windows.members() : 0);
  if (own != nullptr) own->gaps(read_by(node), all);
  return all;
}

std::size_t Bounds::unstable_units() const {
  std::size_t count = 0;
  for (std::size_t v = 1; v < problem_->top(); ++v)
    count += std::ranges::count_if(gaps(v), [](double gap) { return gap > 0; });
  return count;
}

}  // namespace hullproof
