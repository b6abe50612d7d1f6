// The checker's model of the changes between two inputs of a branch, in floats
// (docs/pair-proofs.md, "The model").
#pragma once

#include <Eigen/Core>

#include "hullproof/engine/bounds.hpp"
#include "hullproof/model/change_ratio.hpp"
#include "hullproof/regions/pairs/sure_bounds.hpp"

namespace hullproof {

struct ChangeModel {
  /// A row for each change that was asked for, and then one for the limit of each loose place. The
  /// columns are the problem's free inputs, and those places.
  Eigen::MatrixXd on_inputs;
  Eigen::MatrixXd on_loose;
  /// By row: at least what the checker charges for rounding, and what its row may differ by.
  Eigen::VectorXd errors;
  /// By loose place: the most that its variable can be, if no input changes by more than 1.
  Eigen::VectorXd reaches;

  Eigen::Index loose() const { return on_loose.cols(); }
  Eigen::Index changes() const { return on_loose.rows() - loose(); }
};

/// The slopes of one branch after another.
class BranchSlopes {
 public:
  BranchSlopes(const FloatProblem& problem, const ChangeRatio& ratio);

  /// False if a node may jump there.
  bool take(const SureBounds& bounds);
  const std::vector<Place>& loose() const { return loose_; }
  /// The largest change of a value that the checker's grid must hold.
  double largest() const { return largest_; }

  ChangeModel model();
  /// For a slope: an upper bound of sign · slope by intervals, in which no 0 is rounded.
  double by_intervals() const;

 private:
  void find_reaches();
  void pull(std::size_t first, std::size_t count, ChangeModel& model);
  std::size_t changes() const;

  const FloatProblem& problem_;
  const ChangeRatio& ratio_;
  /// By node.
  std::vector<std::vector<Slope>> slopes_;
  /// By node, and then by value: the index of the first term, and of the first loose one.
  std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> starts_;
  std::vector<Place> loose_;
  std::vector<const Slope*> loose_slopes_;
  /// Of the changes: by value, and summed by node.
  std::vector<double> reaches_, sums_;
  std::vector<std::uint8_t> live_;
  double largest_ = 0;
  std::vector<Batch<double>> forms_;
};

}  // namespace hullproof
