#include "hullproof/regions/attack.hpp"

#include <algorithm>
#include <cmath>

namespace hullproof {

Attack::Attack(const FloatProblem& problem, std::uint64_t seed) : problem_(problem), random_(seed) {
  for (std::size_t v = 0; v < problem.size(); ++v) {
    values_.emplace_back(problem[v].width);
    std::ranges::fill(values_[v].on, 1);
    all_.resize(std::max(all_.size(), problem[v].width), 1);
  }
  gradients_ = values_;
  if (!problem.region.has_shape()) return;
  centre_.resize(problem.inputs());
  weights_.resize(problem.hull.size() / problem.inputs());
}

HULLPROOF_ON_PACKS Pack<float> Attack::forward() {
  for (std::size_t v = 1; v < problem_.size(); ++v) {
    const FloatNode& node = problem_[v];
    for (std::size_t i = 0; i < node.width; ++i) {
      values_[v].values[i] = node.is_rectifier() ? larger(values_[node.source].values[i], 0)
                                                 : static_cast<float>(node.bias[i]);
    }
    for (const FloatOperand& operand : node.operands) {
      work += operand.forward.add_product(values_[operand.node], all_.data(), values_[v]);
    }
  }
  // The loss is the largest left side of the lane's case, and so is its gradient.
  const std::vector<Pack<float>>& sides = values_.back().values;
  std::ranges::fill(gradients_.back().values, Pack<float>());
  Pack<float> loss;
  for (std::size_t l = 0; l < lanes; ++l) {
    std::size_t worst = problem_.first(targets_[l]);
    for (std::size_t i = worst; i < problem_.first(targets_[l] + 1); ++i) {
      if (sides[i][l] > sides[worst][l]) worst = i;
    }
    loss.set(l, sides[worst][l]);
    gradients_.back().values[worst].set(l, 1);
  }
  return loss;
}

HULLPROOF_ON_PACKS void Attack::backward() {
  for (std::size_t v = 0; v < problem_.top(); ++v) gradients_[v].clear();
  for (std::size_t v = problem_.top(); v > 0; --v) {
    const FloatNode& node = problem_[v];
    for (const FloatOperand& operand : node.operands) {
      work += operand.backward.add_product(gradients_[v], all_.data(), gradients_[operand.node]);
    }
    for (std::size_t i = 0; node.is_rectifier() && i < node.width; ++i) {
      gradients_[node.source].add(i, if_less(0, values_[v].values[i], gradients_[v].at(i), 0));
    }
  }
}

/// A step of Frank and Wolfe: towards the point of the hull that lies furthest downhill.
void Attack::move_in_hull(float stride) {
  const std::size_t n = problem_.inputs();
  Pack<float> least = INFINITY;
  Pack<float> nearest;
  for (std::size_t row = 0; row < weights_.size(); ++row) {
    Pack<float> level;
    for (std::size_t j = 0; j < n; ++j)
      level += gradients_[0].at(j) * static_cast<float>(problem_.hull[row * n + j]);
    nearest = if_less(level, least, static_cast<float>(row), nearest);
    least = smaller(level, least);
    weights_[row] = weights_[row] * (1 - stride);
  }
  work += problem_.hull.size();
  for (std::size_t l = 0; l < lanes; ++l) {
    const auto row = static_cast<std::size_t>(nearest[l]);
    weights_[row].set(l, weights_[row][l] + stride);
    for (std::size_t j = 0; j < n; ++j) {
      const float step = stride * (static_cast<float>(problem_.hull[row * n + j]) - centre_[j][l]);
      centre_[j].set(l, centre_[j][l] + step);
      values_[0].values[j].set(l, values_[0].values[j][l] + step);
    }
  }
}

HULLPROOF_ON_PACKS void Attack::move(float stride) {
  std::vector<Pack<float>>& x = values_[0].values;
  const bool shaped = problem_.region.has_shape();
  const bool euclidean = shaped && problem_.region.norm == Norm::euclidean;
  const auto radius = static_cast<float>(problem_.radius);
  if (weights_.size() > 1 && stride > 0) move_in_hull(stride);
  Pack<float> squares = 1e-30F;
  for (std::size_t j = 0; j < x.size(); ++j) {
    momentum_[j] = momentum_[j] * 0.5F + gradients_[0].at(j);
    // A coordinate at the end of its range would only use up the ball.
    const Pack<float> end = if_less(momentum_[j], 0, static_cast<float>(problem_.most[j]),
                                    static_cast<float>(problem_.least[j]));
    if (euclidean) momentum_[j] = if_less(0, magnitude(end - x[j]), momentum_[j], 0);
    squares += momentum_[j] * momentum_[j];
  }
  const Pack<float> length = rough_inverse_root(squares) * (2 * radius * stride);
  squares = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const float step =
        stride * (shaped ? 2 * radius : static_cast<float>(problem_.most[j] - problem_.least[j]));
    x[j] -= euclidean ? momentum_[j] * length
                      : if_less(momentum_[j], 0, -step, if_less(0, momentum_[j], step, 0));
    const Pack<float> in_box =
        clamped(x[j], static_cast<float>(problem_.least[j]), static_cast<float>(problem_.most[j]));
    if (euclidean) {
      // A side that the ball does not cross would only bend the step.
      x[j] = if_less(magnitude(in_box - centre_[j]), 0.9999F * radius, in_box, x[j]);
      squares += (x[j] - centre_[j]) * (x[j] - centre_[j]);
    } else {
      x[j] = shaped ? clamped(in_box, centre_[j] - radius, centre_[j] + radius) : in_box;
    }
  }
  if (!euclidean) return;
  Pack<float> scale;
  for (std::size_t l = 0; l < lanes; ++l)
    scale.set(l, squares[l] > radius * radius ? radius / std::sqrt(squares[l]) : 1);
  for (std::size_t j = 0; j < x.size(); ++j) x[j] = centre_[j] + (x[j] - centre_[j]) * scale;
}

void Attack::place_randomly(std::size_t lane) {
  const std::size_t n = problem_.inputs();
  const std::size_t first = weights_.empty() ? 0 : random_() % weights_.size();
  const std::size_t second = weights_.empty() ? 0 : random_() % weights_.size();
  for (std::size_t row = 0; row < weights_.size(); ++row) {
    weights_[row].set(lane, (row == first ? 0.5F : 0) + (row == second ? 0.5F : 0));
  }
  // Half of the points crowd towards the faces, where the extremes of a network often lie.
  const double spread = random_() % 2 == 0 ? 1 : 1.5;
  for (std::size_t j = 0; j < n; ++j) {
    const double offset =
        std::clamp(spread * (static_cast<double>(random_() >> 11) * 0x1p-52 - 1), -1.0, 1.0);
    double middle = (problem_.least[j] + problem_.most[j]) / 2;
    double half = (problem_.most[j] - problem_.least[j]) / 2;
    if (!weights_.empty()) {
      middle = (problem_.hull[first * n + j] + problem_.hull[second * n + j]) / 2;
      half = problem_.radius;
      centre_[j].set(lane, static_cast<float>(middle));
    }
    values_[0].values[j].set(lane, static_cast<float>(middle + half * offset));
  }
}

std::optional<Witness> Attack::test_best() {
  std::size_t lane = 0;
  for (std::size_t l = 1; l < lanes; ++l) {
    if (best_loss_[l] < best_loss_[lane]) lane = l;
  }
  if (best_loss_[lane] > threshold_) return std::nullopt;
  std::vector<double> input;
  std::vector<double> weights;
  for (const Pack<float>& x : best_input_) input.push_back(x[lane]);
  for (const Pack<float>& weight : best_weights_) weights.push_back(weight[lane]);
  threshold_ = std::min(2 * best_loss_[lane], -1e-30F);
  return witness_near(problem_, input, weights);
}

std::optional<Witness> Attack::run(std::span<const Start> starts,
                                   std::span<const std::size_t> targets, std::size_t steps,
                                   float stride, const Budget& budget) {
  std::vector<Pack<float>>& x = values_[0].values;
  for (std::size_t l = 0; l < lanes; ++l) {
    if (l >= starts.size() || !weights_.empty()) place_randomly(l);
    targets_[l] = l < starts.size() ? starts[l].target : targets[next_target_++ % targets.size()];
    for (std::size_t j = 0; l < starts.size() && j < x.size(); ++j) x[j].set(l, starts[l].input[j]);
  }
  momentum_.assign(x.size(), {});
  move(0);
  best_loss_ = INFINITY;
  best_input_ = x;
  best_weights_ = weights_;
  // Short steps creep along a sphere. Where the network is linear, each long one cuts the angle to
  // the lowest point to a fifth.
  const bool on_sphere = weights_.size() == 1 && problem_.region.norm == Norm::euclidean;
  const std::size_t long_steps = on_sphere ? 4 : 0;
  for (std::size_t step = 0;; ++step) {
    const Pack<float> loss = forward();
    for (std::size_t j = 0; j < x.size(); ++j)
      best_input_[j] = if_less(loss, best_loss_, x[j], best_input_[j]);
    for (std::size_t k = 0; k < weights_.size(); ++k)
      best_weights_[k] = if_less(loss, best_loss_, weights_[k], best_weights_[k]);
    best_loss_ = smaller(loss, best_loss_);
    if (step == steps + long_steps || budget.exhausted()) return test_best();
    backward();
    // The last step is a fiftieth of the first.
    const float share = std::pow(0.02F, static_cast<float>(step) / static_cast<float>(steps));
    move(step < steps ? stride * share : 2);
  }
}

std::optional<Witness> attack_moderate_part(const FloatProblem& problem,
                                            std::span<const std::size_t> targets,
                                            const Budget& budget) {
  const Rational reach = power_of_two(40);
  Region part = problem.region;
  part.radius = std::min(part.radius, reach);
  Box near{Vector(problem.inputs(), -reach), Vector(problem.inputs(), reach)};
  if (part.hull) near = region_around(*part.hull, part.radius, part.norm, std::nullopt).box;
  for (std::size_t j = 0; j < problem.inputs(); ++j) {
    const Box& whole = problem.region.box;
    part.box.least[j] = std::clamp(near.least[j], whole.least[j], whole.most[j]);
    part.box.most[j] = std::clamp(near.most[j], whole.least[j], whole.most[j]);
  }
  const FloatProblem own = problem.on(part);
  if (!own.has_box_of_doubles()) return std::nullopt;
  return Attack(own, budget.seed).run({}, targets, 30, 0.25F, budget);
}

}  // namespace hullproof
