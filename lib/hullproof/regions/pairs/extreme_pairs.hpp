// Looks for two inputs of a region whose ratio is as great, or as small, as can be.
#pragma once

#include <Eigen/Core>
#include <random>

#include "hullproof/engine/float_problem.hpp"
#include "hullproof/regions/pairs/pair_finding.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// On the side of the ratio that makes it less extreme, and in twelve digits.
std::optional<PairWitness> measured_pair(const Graph& graph, const ChangeRatio& ratio,
                                         std::array<RegionPoint, 2> inputs);

class PairClimber {
 public:
  PairClimber(const FloatProblem& problem, const ChangeRatio& ratio, std::uint64_t seed);

  /// From these inputs of a box, and in the other lanes from random ones. Returns `score`.
  double climb(std::span<const std::vector<double>> starts, std::size_t steps,
               const Budget& budget);
  /// sign · ratio at the best place so far, as floats have it.
  double score() const { return best_.score; }
  /// Two exact inputs there.
  std::optional<PairWitness> witness();
  /// Two inputs near that place with one image. It gives up if the inputs would take more bits.
  std::optional<PairWitness> collision(double most_bits) const;

 private:
  using Matrix = Eigen::MatrixXd;
  static constexpr Eigen::Index lanes = Batch<double>::group;

  /// An input is the mean of `rows_` with these weights, plus an offset.
  struct Place {
    Eigen::VectorXd weights, offset, direction;
    double score = -HUGE_VAL;
    /// How far it can move in that direction before it meets a kink.
    double reach = 0;
  };

  void place(std::span<const std::vector<double>> starts);
  void confine();
  Eigen::ArrayXd measure(double softness);
  void aim(const Matrix& gradients);
  void aim_at_least();
  RegionPoint exact_point(const Eigen::VectorXd& weights, const Eigen::VectorXd& offset) const;
  std::optional<std::array<RegionPoint, 2>> pair_at(double length) const;
  std::optional<PairWitness> along_input();
  bool is_flat() const { return problem_.region.hull && problem_.radius == 0; }

  const FloatProblem& problem_;
  const ChangeRatio& ratio_;
  std::mt19937_64 random_;
  /// Some rows of the region's hull, and their points as columns. A box has its middle instead.
  Rows rows_;
  Matrix points_;
  /// For a flat region: orthonormal columns that span it, and the weights that give each.
  Matrix basis_, basis_weights_;
  /// By input: how far it may be from the mean.
  Eigen::VectorXd room_;
  Matrix weights_, offsets_, directions_, pulls_;
  Eigen::ArrayXd reaches_;
  std::vector<Batch<double>> values_, rates_, gradients_, bends_;
  Place best_;
};

}  // namespace hullproof
