// Raises a batch of lower bounds by gradient ascent on their slopes and multipliers, with Adam
// (α,β-CROWN: Xu and others, Wang and others, 2021).
#pragma once

#include <array>
#include <span>

#include "hullproof/engine/lanes.hpp"
#include "hullproof/engine/sweep.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

class Tuner {
 public:
  static constexpr std::size_t lanes = Batch<float>::group;

  Tuner(const FloatProblem& problem, const Listing& listing);

  /// A lane's form is the sum of weights[r] times the value first[lane] + r of `node`.
  struct Forms {
    std::size_t node = 0;
    std::array<std::size_t, lanes> first = {};
    /// 0 in a lane that is not used. With more than one, the weights are tuned too.
    std::array<std::size_t, lanes> count = {};
    std::vector<Lanes> weights;
  };

  /// Gives the first `count` listed places their default slopes, and no splits.
  void reset(const Bounds& bounds, std::size_t count);
  /// Leaves the best choices that each lane has seen, and returns their bounds. It ends early when
  /// all of those are above `goal`.
  Lanes ascend(const Bounds& bounds, std::size_t steps, float rate, float goal,
               const Budget& budget);
  /// The bounds of the present choices; `sweep` has their coefficients.
  Lanes pull_back(const Bounds& bounds);

  /// What the checker will find for some lanes, once their choices are rounded as a proof writes
  /// them.
  struct Rounded {
    double bound;
    double charge;
    std::vector<std::uint8_t> slopes;
    std::vector<double> weights;
  };
  /// The cuts stand in for those of `choices`, and count lanes as `chosen` does.
  std::vector<Rounded> round(const Bounds& bounds, std::span<const std::size_t> chosen,
                             std::vector<Cut> cuts = {});

  std::size_t work() const { return sweep.work + exact_.work; }

  Forms forms;
  Choices<float> choices;
  /// The listed places that some lane has split, and by listed place the scale of its multiplier.
  std::vector<std::size_t> split;
  std::vector<Lanes> scale;
  /// The same for each of the choices' cuts.
  std::vector<float> cut_scales;
  /// By lane: a listed place whose slope stays 1, or −1.
  std::array<std::int32_t, lanes> held = {};
  Sweep<float> sweep;

 private:
  struct Moments {
    Lanes mean = Lanes::Zero();
    Lanes square = Lanes::Zero();
  };

  void keep_best(const Lanes& bound, const Lanes& best);
  void step(float rate);
  Lanes position_gradient(const Listing::Entry& entry) const;
  void step_cuts(float rate);
  void step_weights(float rate);
  void constrain_slopes();

  const FloatProblem& problem_;
  const Listing& listing_;
  Sweep<double> exact_;
  Choices<double> exact_choices_;
  std::vector<Lanes> best_slopes_, best_multipliers_, best_weights_;
  std::vector<Cut> best_cuts_;
  std::vector<Moments> of_slopes_, of_multipliers_, of_weights_, of_cuts_;
};

}  // namespace hullproof
