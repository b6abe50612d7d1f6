// Two bidirectional layers with orthonormal rows or columns, and a read-out of unit normals, so
// that a score is a distance. Adam tunes them in floats.
#pragma once

#include <Eigen/Core>
#include <array>
#include <random>

namespace hullproof {

/// Points and scores have a column for each point.
using Floats = Eigen::MatrixXf;

struct TrainedLayer {
  /// A row for each unit.
  Eigen::MatrixXd weights;
  Eigen::VectorXd bias;
};

/// The hidden layers, whose spectral norms are about 1 at most, and a read-out.
using TrainedLayers = std::array<TrainedLayer, 3>;

class Trainee {
 public:
  /// The points are centred, and those of different classes are usually about 1 apart.
  Trainee(const Floats& points, Eigen::Index units, Eigen::Index outputs, std::mt19937_64& random);

  const Floats& scores(const Floats& points);
  /// One step against a loss's slopes in the last scores. `reach` is that of all points.
  void learn(Floats slopes, float rate, float reach);
  /// The root mean square of the points' lengths, as the first layer sees them.
  float reach(const Floats& points) const;

  TrainedLayers layers() const;

 private:
  /// Numbers to tune, with Adam's running moments.
  struct Tuned {
    Floats value, mean = {}, square = {};
    void step(const Floats& gradient, float rate);
  };

  Eigen::VectorXf gains() const { return log_gains_.value.array().exp(); }

  /// Of the coordinates, before the first layer. No gain is above 1.
  Tuned log_gains_;
  std::array<Tuned, 3> weights_, biases_;
  std::array<Floats, 3> inputs_, levels_;
};

}  // namespace hullproof
