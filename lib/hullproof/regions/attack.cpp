#include "hullproof/regions/attack.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/engine/sweep.hpp"

namespace hullproof {

Attack::Attack(const FloatProblem& problem, std::uint64_t seed)
    : problem_(problem),
      random_(seed),
      values_(problem.batches<float>(lanes)),
      gradients_(problem.batches<float>(lanes)),
      weights_(problem.hull_points(), Lanes::Zero()),
      centre_(weights_.empty() ? 0 : problem.inputs(), Lanes::Zero()) {
  for (std::size_t j = 0; j < problem.inputs(); ++j) values_[0].fill(j, 0);
}

/// The loss is the largest left side of the lane's case, and so is its gradient.
Lanes Attack::forward() {
  work += problem_.run(values_);
  const Batch<float>& sides = values_.back();
  for (Batch<float>& gradient : gradients_) gradient.clear();
  Lanes loss;
  for (std::size_t l = 0; l < lanes; ++l) {
    std::size_t worst = problem_.first(targets_[l]);
    for (std::size_t i = worst; i < problem_.first(targets_[l] + 1); ++i) {
      if (sides[i][l] > sides[worst][l]) worst = i;
    }
    loss[l] = sides[worst][l];
    gradients_.back().edit(worst)[l] = 1;
  }
  return loss;
}

void Attack::backward() {
  for (std::size_t v = problem_.top(); v > 0; --v)
    work += problem_.pull_gradient(v, values_, gradients_);
}

/// A step of Frank and Wolfe: towards the point of the hull that lies furthest downhill.
void Attack::move_in_hull(float stride) {
  std::vector<std::size_t> nearest;
  Lanes levels;
  work += lowest_points(problem_, gradients_[0], nearest, levels.data());
  for (Lanes& weight : weights_) weight *= 1 - stride;
  for (std::size_t l = 0; l < lanes; ++l) {
    weights_[nearest[l]][l] += stride;
    for (std::size_t j = 0; j < problem_.inputs(); ++j) {
      const float step =
          stride * (static_cast<float>(problem_.hull_point(nearest[l], j)) - centre_[j][l]);
      centre_[j][l] += step;
      input(j)[l] += step;
    }
  }
}

/// Along the signs of the gradient.
void Attack::move_in_box(float stride) {
  for (std::size_t j = 0; j < problem_.inputs(); ++j) {
    const auto radius = static_cast<float>(problem_.radius * problem_.scales[j]);
    const auto least = static_cast<float>(problem_.least[j]);
    const auto most = static_cast<float>(problem_.most[j]);
    const Lanes signs = (momentum_[j] * 1e30F * 1e30F).min(1).max(-1);
    input(j) -= signs * (stride * (centre_.empty() ? most - least : 2 * radius));
    input(j) = input(j).max(least).min(most);
    if (!centre_.empty()) input(j) = input(j).max(centre_[j] - radius).min(centre_[j] + radius);
  }
}

void Attack::move_in_ball(float stride) {
  const auto radius = static_cast<float>(problem_.radius);
  Lanes squares = Lanes::Constant(1e-30F);
  for (std::size_t j = 0; j < problem_.inputs(); ++j) {
    // A coordinate at the end of its range would only use up the ball.
    const Lanes room = (momentum_[j] < 0)
                           .select(static_cast<float>(problem_.most[j]) - input(j),
                                   input(j) - static_cast<float>(problem_.least[j]));
    momentum_[j] = (room != 0).select(momentum_[j], 0);
    squares += (momentum_[j] * static_cast<float>(problem_.scales[j])).square();
  }
  const Lanes length = squares.rsqrt() * (2 * radius * stride);
  squares = 0;
  for (std::size_t j = 0; j < problem_.inputs(); ++j) {
    const auto unit = static_cast<float>(problem_.scales[j]);
    const Lanes moved =
        unit > 0 ? Lanes(input(j) - momentum_[j] * length * unit * unit) : centre_[j];
    const Lanes in_box =
        moved.max(static_cast<float>(problem_.least[j])).min(static_cast<float>(problem_.most[j]));
    // A side that the ball does not cross would only bend the step.
    input(j) = ((in_box - centre_[j]).abs() < 0.9999F * radius * unit).select(in_box, moved);
    if (unit > 0) squares += ((input(j) - centre_[j]) / unit).square();
  }
  const Lanes scale = (squares > radius * radius).select(radius / squares.sqrt(), 1);
  for (std::size_t j = 0; j < problem_.inputs(); ++j)
    input(j) = centre_[j] + (input(j) - centre_[j]) * scale;
}

void Attack::move(float stride) {
  if (weights_.size() > 1 && stride > 0) move_in_hull(stride);
  for (std::size_t j = 0; j < problem_.inputs(); ++j)
    momentum_[j] = momentum_[j] * 0.5F + lanes_of(gradients_[0][j]);
  const bool euclidean = problem_.region.has_shape() && problem_.region.norm == Norm::euclidean;
  euclidean ? move_in_ball(stride) : move_in_box(stride);
}

void Attack::place_randomly(std::size_t lane) {
  const std::size_t n = problem_.inputs();
  const std::size_t first = weights_.empty() ? 0 : random_() % weights_.size();
  const std::size_t second = weights_.empty() ? 0 : random_() % weights_.size();
  for (std::size_t row = 0; row < weights_.size(); ++row) {
    weights_[row][lane] = (row == first ? 0.5F : 0) + (row == second ? 0.5F : 0);
  }
  // Half of the points crowd towards the faces, where the extremes of a network often lie.
  const double spread = random_() % 2 == 0 ? 1 : 1.5;
  for (std::size_t j = 0; j < n; ++j) {
    const double offset =
        std::clamp(spread * (static_cast<double>(random_() >> 11) * 0x1p-52 - 1), -1.0, 1.0);
    double middle = (problem_.least[j] + problem_.most[j]) / 2;
    double half = (problem_.most[j] - problem_.least[j]) / 2;
    if (!weights_.empty()) {
      middle = (problem_.hull_point(first, j) + problem_.hull_point(second, j)) / 2;
      half = problem_.radius * problem_.scales[j];
      centre_[j][lane] = static_cast<float>(middle);
    }
    input(j)[lane] = static_cast<float>(middle + half * offset);
  }
}

std::optional<Witness> Attack::test_best() {
  std::size_t lane = 0;
  for (std::size_t l = 1; l < lanes; ++l) {
    if (best_loss_[l] < best_loss_[lane]) lane = l;
  }
  if (best_loss_[lane] > threshold_) return std::nullopt;
  threshold_ = std::min(2 * best_loss_[lane], -1e-30F);
  RegionPoint best = best_of(lane);
  if (best.input.empty()) return std::nullopt;
  return witness_at(problem_, std::move(best.input), std::move(best.hull_weights));
}

RegionPoint Attack::best_of(std::size_t lane) const {
  std::vector<double> point;
  std::vector<double> weights;
  for (const Lanes& x : best_input_) point.push_back(x[lane]);
  for (const Lanes& weight : best_weights_) weights.push_back(weight[lane]);
  return point_near(problem_, point, weights).value_or(RegionPoint());
}

std::vector<RegionPoint> Attack::lowest_inputs(std::size_t runs, const Budget& budget) {
  std::vector<std::size_t> targets(problem_.cases.size());
  std::iota(targets.begin(), targets.end(), 0);
  std::vector<RegionPoint> found(targets.size());
  std::vector<float> losses(targets.size(), INFINITY);
  threshold_ = INFINITY;
  for (std::size_t done = 0; done < runs * targets.size(); done += lanes) {
    descend({}, targets, 20, 0.5F, budget, false);
    for (std::size_t l = 0; l < lanes; ++l) {
      if (!(best_loss_[l] < losses[targets_[l]])) continue;
      losses[targets_[l]] = best_loss_[l];
      found[targets_[l]] = best_of(l);
    }
  }
  return found;
}

std::optional<Witness> Attack::run(std::span<const Start> starts,
                                   std::span<const std::size_t> targets, std::size_t steps,
                                   float stride, const Budget& budget) {
  const bool is_large = problem_.graph.products(problem_.graph.last()) > 1'000'000;
  std::optional<Witness> found = descend(starts, targets, steps, stride, budget, is_large);
  return found ? found : test_best();
}

std::optional<Witness> Attack::descend(std::span<const Start> starts,
                                       std::span<const std::size_t> targets, std::size_t steps,
                                       float stride, const Budget& budget, bool tests_each_step) {
  const std::size_t n = problem_.inputs();
  for (std::size_t l = 0; l < lanes; ++l) {
    if (l >= starts.size() || !weights_.empty()) place_randomly(l);
    targets_[l] = l < starts.size() ? starts[l].target : targets[next_target_++ % targets.size()];
    for (std::size_t j = 0; l < starts.size() && j < n; ++j) input(j)[l] = starts[l].input[j];
  }
  momentum_.assign(n, Lanes::Zero());
  move(0);
  best_loss_ = INFINITY;
  best_input_ = momentum_;
  best_weights_ = weights_;
  // Short steps creep along a sphere. Where the network is linear, each long one cuts the angle to
  // the lowest point to a fifth.
  const bool on_sphere = weights_.size() == 1 && problem_.region.norm == Norm::euclidean;
  const std::size_t long_steps = on_sphere ? 4 : 0;
  for (std::size_t step = 0;; ++step) {
    const Lanes loss = forward();
    for (std::size_t l = 0; l < lanes; ++l) {
      if (!(loss[l] < best_loss_[l]) || (problem_.is_enclosed() && std::isinf(loss[l]))) continue;
      best_loss_[l] = loss[l];
      // Only such a point is ever tested.
      for (std::size_t j = 0; j < n && loss[l] <= threshold_; ++j) best_input_[j][l] = input(j)[l];
      for (std::size_t k = 0; k < weights_.size(); ++k) best_weights_[k][l] = weights_[k][l];
    }
    if (step == steps + long_steps || budget.exhausted()) return std::nullopt;
    // Further steps would make a counterexample only clearer, which a large network cannot afford.
    if (tests_each_step && step > 0) {
      if (std::optional<Witness> found = test_best()) return found;
    }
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
  if (part.hull) near = region_around(*part.hull, part.radius, {part.norm, {}, part.scales}).box;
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
