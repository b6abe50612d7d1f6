// Two bidirectional layers that stretch no distance, tuned in floats for a wide margin.
#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <span>

#include "hullproof/run/budget.hpp"

namespace hullproof {

struct TrainedLayer {
  /// A row for each unit.
  Eigen::MatrixXd weights;
  Eigen::VectorXd bias;
};

/// The hidden layers, whose spectral norms are about 1, and a read-out. For two classes that has
/// one unit, which is positive on the first.
using TrainedLayers = std::array<TrainedLayer, 3>;

struct TrainingSet {
  /// A column for each point.
  const Eigen::MatrixXd& points;
  std::span<const std::uint32_t> labels;
  std::size_t classes;
  /// The least and the median distance from a point to the nearest of another class.
  double least_gap;
  double usual_gap;
};

/// The layers with the widest smallest margin that were met, if any separated the classes. The
/// steps depend on the clock only where the budget has a deadline that they would miss.
std::optional<TrainedLayers> train_for_margin(const TrainingSet& set, double effort,
                                              const Budget& budget);

}  // namespace hullproof
