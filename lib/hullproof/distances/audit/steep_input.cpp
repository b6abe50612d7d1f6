// The norm of the Jacobian is constant on each linear region, so it has no gradient to follow. A
// population of inputs moves at random and along the gradient that it would have if each unit
// switched softly. A move is kept if it loses little, and the worse half is replaced now and then.
#include "hullproof/distances/audit/steep_input.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hullproof {
namespace {

/// One input a column.
struct Climbers {
  Eigen::MatrixXd inputs;
  Eigen::MatrixXd directions;
  /// The gradient of the softened gain.
  Eigen::MatrixXd pulls;
  Eigen::ArrayXd gains;
  Eigen::ArrayXd reaches;

  void copy(Eigen::Index to, const Climbers& source, Eigen::Index from) {
    inputs.col(to) = source.inputs.col(from);
    directions.col(to) = source.directions.col(from);
    pulls.col(to) = source.pulls.col(from);
    gains[to] = source.gains[from];
  }
};

Eigen::MatrixXd scaled_columns(const Eigen::MatrixXd& matrix, const Eigen::ArrayXd& factors) {
  return matrix * factors.matrix().asDiagonal();
}

Eigen::ArrayXd column_lengths(const Eigen::MatrixXd& matrix) {
  return matrix.colwise().norm().transpose().array() + 1e-150;
}

/// One step of the power iteration at each input. `reaches` is for the directions as they came.
void measure(const std::vector<FloatLayer>& layers, const FloatBox& box, double softness,
             Climbers& climbers) {
  std::vector<Eigen::ArrayXXd> slopes;
  std::vector<Eigen::ArrayXXd> switches;
  for (auto input : climbers.inputs.colwise()) input = input.cwiseMax(box.least).cwiseMin(box.most);
  Eigen::MatrixXd values = climbers.inputs;
  Eigen::MatrixXd tangents = climbers.directions;
  climbers.reaches.setConstant(values.cols(), HUGE_VAL);
  for (const FloatLayer& layer : layers) {
    const Eigen::ArrayXXd levels = (layer.weights * values).colwise() + layer.bias;
    const Eigen::ArrayXXd rates = layer.weights * tangents;
    const Eigen::ArrayXd width = softness / std::sqrt(levels.rows()) * column_lengths(levels);
    const Eigen::ArrayXXd near = scaled_columns(levels, 1 / width);
    slopes.emplace_back(layer.slope + (1 - layer.slope) * (levels > 0).cast<double>());
    switches.emplace_back(
        scaled_columns(rates / (1 + near.square()).square(), (1 - layer.slope) / width));
    if (!layer.linear) {
      const Eigen::ArrayXXd reach = (levels * rates < 0).select(-levels / rates, HUGE_VAL);
      climbers.reaches = climbers.reaches.min(reach.colwise().minCoeff().transpose());
    }
    values = levels * slopes.back();
    tangents = rates * slopes.back();
  }
  Eigen::MatrixXd gradients = scaled_columns(tangents, 1 / column_lengths(tangents));
  climbers.pulls.setZero(gradients.rows(), gradients.cols());
  for (std::size_t k = layers.size(); k-- > 0;) {
    const Eigen::MatrixXd pulls =
        climbers.pulls.array() * slopes[k] + gradients.array() * switches[k];
    const Eigen::MatrixXd passed = gradients.array() * slopes[k];
    climbers.pulls = layers[k].weights.transpose() * pulls;
    gradients = layers[k].weights.transpose() * passed;
  }
  for (Eigen::Index j = 0; j < gradients.rows(); ++j) {
    if (box.least[j] >= box.most[j]) gradients.row(j).setZero();
  }
  climbers.gains = column_lengths(gradients);
  for (Eigen::Index k = 0; k < gradients.cols(); ++k) {
    if (climbers.gains[k] > 1e-140 && std::isfinite(climbers.gains[k])) {
      climbers.directions.col(k) = gradients.col(k) / climbers.gains[k];
    } else {
      climbers.gains[k] = 0;
    }
  }
}

/// Proposes inputs. Lengths are those of the change in the first layer, whatever the inputs' units.
class Mover {
 public:
  Mover(FloatLayer first, std::uint64_t seed) : first_(std::move(first)), random_(seed) {
    normalise_units(first_);
    inverse_ = damped_inverse(first_.weights);
  }

  double uniform() { return (random_() >> 11) * 0x1p-53; }

  Climbers scattered(const FloatBox& box, Eigen::Index count) {
    const Eigen::MatrixXd noise = random_matrix(first_.weights.rows(), count, random_);
    const double offset = first_.bias.isZero(0) ? 1 : first_.bias.cwiseAbs().mean();
    Climbers climbers;
    climbers.inputs = scaled_columns(inverse_ * noise, offset * magnitudes(count, -1, 2));
    climbers.directions = random_matrix(inverse_.rows(), count, random_);
    if (box.most.allFinite()) climbers.inputs.colwise() += 0.5 * (box.least + box.most);
    return climbers;
  }

  Climbers moved(Climbers climbers) {
    const Eigen::Index count = climbers.inputs.cols();
    const Eigen::MatrixXd noise = random_matrix(first_.weights.rows(), count, random_);
    const Eigen::MatrixXd pulls = inverse_.transpose() * climbers.pulls;
    const Eigen::MatrixXd moves =
        inverse_ * (scaled_columns(pulls, 1 / column_lengths(pulls)) +
                    scaled_columns(noise, magnitudes(count, -1, 1.5) / column_lengths(noise)));
    const Eigen::MatrixXd levels = (first_.weights * climbers.inputs).colwise() + first_.bias;
    climbers.inputs += scaled_columns(moves, magnitudes(count, -3, 0) * column_lengths(levels) /
                                                 column_lengths(first_.weights * moves));
    return climbers;
  }

 private:
  Eigen::ArrayXd magnitudes(Eigen::Index count, double least_power, double most_power) {
    Eigen::ArrayXd values(count);
    for (double& value : values) {
      value = std::pow(10.0, least_power + (most_power - least_power) * uniform());
    }
    return values;
  }

  FloatLayer first_;
  Eigen::MatrixXd inverse_;
  std::mt19937_64 random_;
};

void replace_worse_half(Climbers& climbers) {
  std::vector<Eigen::Index> order(climbers.gains.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Eigen::Index k) { return climbers.gains[k]; });
  const std::size_t half = order.size() / 2;
  for (std::size_t k = 0; k < half; ++k) climbers.copy(order[k], climbers, order[half + k]);
}

}  // namespace

SteepInput find_steep_input(const std::vector<FloatLayer>& layers, const FloatBox& box, bool climb,
                            const Budget& budget) {
  constexpr Eigen::Index population = 64;
  double weights = 0;
  double units = 0;
  for (const FloatLayer& layer : layers) {
    weights += layer.weights.size();
    units += layer.weights.rows() + layer.weights.cols();
  }
  const int rounds = std::clamp(std::min(3e7 / (weights + 20 * units), 15 * units), 20.0, 1500.0);
  Mover mover(layers[0], budget.seed);
  Climbers climbers = mover.scattered(box, population);
  measure(layers, box, 1, climbers);
  SteepInput best{climbers.inputs.col(0), climbers.directions.col(0)};
  for (int round = 0; climb && round < rounds && !budget.exhausted(); ++round) {
    const double left = 1 - static_cast<double>(round) / rounds;
    const bool scattering = left > 0.9;
    Climbers next = scattering ? mover.scattered(box, population) : mover.moved(climbers);
    measure(layers, box, std::pow(0.01, mover.uniform()), next);
    for (Eigen::Index k = 0; k < population; ++k) {
      const double tolerated = scattering ? 0 : 0.5 * left * left * mover.uniform();
      if (next.gains[k] >= (1 - tolerated) * climbers.gains[k]) climbers.copy(k, next, k);
      if (next.gains[k] > best.gain)
        best = {next.inputs.col(k), next.directions.col(k), next.gains[k]};
    }
    if (left < 0.6 && round % (rounds / 10) == 0) replace_worse_half(climbers);
  }
  return steepest_direction(layers, box, best.input, best.direction);
}

SteepInput steepest_direction(const std::vector<FloatLayer>& layers, const FloatBox& box,
                              const Eigen::VectorXd& input, const Eigen::VectorXd& direction) {
  Climbers climber{input, direction, {}, {}, {}};
  double weights = 0;
  for (const FloatLayer& layer : layers) weights += layer.weights.size();
  const double steps = std::clamp(1e8 / weights, 20.0, 20'000.0);
  for (int step = 0; step < steps; ++step) {
    const Eigen::MatrixXd earlier = climber.directions;
    measure(layers, box, 1, climber);
    if ((climber.directions - earlier).norm() < 1e-15) break;
  }
  return {climber.inputs, climber.directions, climber.gains[0], climber.reaches[0]};
}

}  // namespace hullproof
