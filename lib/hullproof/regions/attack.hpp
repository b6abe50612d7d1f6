// Looks for an input that meets a case, by projected gradient descent on a batch of points.
#pragma once

#include <array>
#include <random>

#include "hullproof/engine/lanes.hpp"
#include "hullproof/regions/witness.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

class Attack {
 public:
  struct Start {
    std::vector<float> input;
    std::size_t target;
  };
  static constexpr std::size_t lanes = Batch<float>::group;

  Attack(const FloatProblem& problem, std::uint64_t seed);

  /// From these starts, and in the other lanes from random points, aimed at `targets` in turn. The
  /// first step is `stride` times the region's width, and the steps shrink. With 0 steps the starts
  /// are only tested.
  std::optional<Witness> run(std::span<const Start> starts, std::span<const std::size_t> targets,
                             std::size_t steps, float stride, const Budget& budget);
  /// By lane: the least value that the largest left side of its case has had in the last run.
  const Lanes& losses() const { return best_loss_; }

  /// In place of `run`. For each case, the input with its lowest loss in so many tries, if any was
  /// finite.
  std::vector<RegionPoint> lowest_inputs(std::size_t runs, const Budget& budget);

  std::size_t work = 0;

 private:
  std::optional<Witness> descend(std::span<const Start> starts,
                                 std::span<const std::size_t> targets, std::size_t steps,
                                 float stride, const Budget& budget, bool tests_each_step);
  RegionPoint best_of(std::size_t lane) const;
  Lanes forward();
  void backward();
  auto input(std::size_t j) { return lanes_of(values_[0].row(j)); }
  void move(float stride);
  void move_in_hull(float stride);
  void move_in_box(float stride);
  void move_in_ball(float stride);
  void place_randomly(std::size_t lane);
  std::optional<Witness> test_best();

  const FloatProblem& problem_;
  std::mt19937_64 random_;
  std::size_t next_target_ = 0;
  std::array<std::size_t, lanes> targets_ = {};
  std::vector<Batch<float>> values_, gradients_;
  /// A lane's point lies within the radius of `centre_`, the mean of the hull with these weights.
  std::vector<Lanes> weights_, centre_, momentum_, best_input_, best_weights_;
  Lanes best_loss_ = Lanes::Zero();
  /// A loss must be at most this to be worth an exact test. It falls when such tests fail.
  float threshold_ = 0;
};

/// For a problem whose numbers may be past floats: one run in the part of the region that is near
/// its points, or near 0.
std::optional<Witness> attack_moderate_part(const FloatProblem& problem,
                                            std::span<const std::size_t> targets,
                                            const Budget& budget);

}  // namespace hullproof
