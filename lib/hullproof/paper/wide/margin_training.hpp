// Two bidirectional layers that stretch no distance, tuned in floats for a wide margin.
#pragma once

#include <optional>
#include <span>

#include "hullproof/paper/wide/trainee.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct TrainingSet {
  /// A column for each point.
  Eigen::Map<const Eigen::MatrixXd> points;
  std::span<const std::uint32_t> labels;
  std::size_t classes;
  /// The least and the median distance from a point to the nearest of another class.
  double least_gap;
  double usual_gap;
};

/// Layers with a wide smallest margin, if any separated the classes. For two classes the read-out
/// has one unit, which is positive on the first. The steps depend on the clock only where the
/// budget has a deadline that they would miss.
std::optional<TrainedLayers> train_for_margin(const TrainingSet& set, double effort,
                                              const Budget& budget);

}  // namespace hullproof
