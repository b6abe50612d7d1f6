// The norm of the Jacobian is constant on each linear region, so it has no gradient to follow. A
// population of inputs moves at random and along the gradient that it would have if each kink were
// soft. A move is kept if it loses little, and the worse half is replaced now and then.
#include "hullproof/distances/audit/steep_input.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/distances/audit/layer_matrix.hpp"
#include "hullproof/engine/lanes.hpp"
#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/run/random.hpp"

namespace hullproof {
namespace {

Eigen::MatrixXd scaled_columns(const Eigen::MatrixXd& matrix, const Eigen::ArrayXd& factors) {
  return matrix * factors.matrix().asDiagonal();
}

template <class Matrix>
Eigen::ArrayXd column_lengths(const Matrix& matrix) {
  return matrix.colwise().norm().transpose().array() + 1e-150;
}

/// Proposes inputs. Where the first node is a matrix of moderate size, lengths are those of the
/// change in it, whatever the inputs' units.
class Mover {
 public:
  Mover(const FloatGraph& graph, std::uint64_t seed) : inputs_(graph.inputs()), random_(seed) {
    const FloatNode& node = graph[1];
    if (node.operands.size() != 1) return;
    const FloatOperand& map = node.operands[0];
    const std::size_t entries = node.width * graph.inputs();
    if (map.exact.convolution() || entries > (map.exact.is_dense() ? 10'000'000 : 100'000)) return;
    first_.weights.setZero(node.width, inputs_);
    for (std::size_t i = 0; i < node.width; ++i)
      map.exact.for_row(
          i, [&](std::size_t j, std::size_t k) { first_.weights(i, j) = map.weights[k]; });
    first_.bias = Eigen::VectorXd::Map(node.bias.data(), node.width);
    normalise_units(first_);
    inverse_ = damped_inverse(first_.weights);
  }

  bool has_matrix() const { return inverse_.size() > 0; }
  double uniform() { return uniform_share(random_); }
  Eigen::MatrixXd directions(Eigen::Index count) { return random_matrix(inputs_, count, random_); }

  /// Without a matrix to go by: networks are trained on inputs near 1, or on pixels up to 255.
  Eigen::MatrixXd scattered(Eigen::Index count) {
    if (!has_matrix()) return scaled_columns(directions(count), magnitudes(count, -1.5, 2.5));
    const double offset = first_.bias.isZero(0) ? 1 : first_.bias.cwiseAbs().mean();
    return scaled_columns(inverse_ * random_matrix(first_.bias.size(), count, random_),
                          offset * magnitudes(count, -1, 2));
  }

  Eigen::MatrixXd moved(const Eigen::MatrixXd& inputs, const Eigen::MatrixXd& pulls) {
    const Eigen::Index count = inputs.cols();
    const auto with_noise = [&](const Eigen::MatrixXd& uphill, double least_power) {
      const Eigen::MatrixXd noise = random_matrix(uphill.rows(), count, random_);
      const Eigen::ArrayXd shares = magnitudes(count, least_power, least_power + 2.5);
      return Eigen::MatrixXd(scaled_columns(uphill, 1 / column_lengths(uphill)) +
                             scaled_columns(noise, shares / column_lengths(noise)));
    };
    if (!has_matrix()) {
      const Eigen::MatrixXd moves = with_noise(pulls, -2);
      return inputs + scaled_columns(moves, magnitudes(count, -2, -0.7) * column_lengths(inputs) /
                                                column_lengths(moves));
    }
    const Eigen::MatrixXd moves = inverse_ * with_noise(inverse_.transpose() * pulls, -1);
    const Eigen::MatrixXd levels = (first_.weights * inputs).colwise() + first_.bias;
    const Eigen::MatrixXd changes = first_.weights * moves;
    return inputs + scaled_columns(moves, magnitudes(count, -3, 0) * column_lengths(levels) /
                                              column_lengths(changes));
  }

 private:
  Eigen::ArrayXd magnitudes(Eigen::Index count, double least_power, double most_power) {
    Eigen::ArrayXd values(count);
    for (double& value : values) {
      value = std::pow(10.0, least_power + (most_power - least_power) * uniform());
    }
    return values;
  }

  Eigen::Index inputs_;
  LayerMatrix first_;
  Eigen::MatrixXd inverse_;
  std::mt19937_64 random_;
};

}  // namespace

/// One input a column.
struct SteepSearch::Climbers {
  Eigen::MatrixXd inputs;
  Eigen::MatrixXd directions;
  /// The gradient of the softened gain.
  Eigen::MatrixXd pulls = {};
  Eigen::ArrayXd gains = {};
  Eigen::ArrayXd reaches = {};

  void copy(Eigen::Index to, const Climbers& source, Eigen::Index from) {
    inputs.col(to) = source.inputs.col(from);
    directions.col(to) = source.directions.col(from);
    pulls.col(to) = source.pulls.col(from);
    gains[to] = source.gains[from];
  }

  void replace_worse_half() {
    std::vector<Eigen::Index> order(gains.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Eigen::Index k) { return gains[k]; });
    const std::size_t half = order.size() / 2;
    for (std::size_t k = 0; k < half; ++k) copy(order[k], *this, order[half + k]);
  }
};

Eigen::VectorXd float_vector(const Vector& values) {
  Eigen::VectorXd result(values.size());
  std::ranges::transform(values, result.begin(), clamped_double);
  return result;
}

SteepSearch::SteepSearch(const Graph& graph, const std::optional<Box>& box)
    : graph_(graph, exponent),
      least_(Eigen::VectorXd::Constant(graph.inputs(), -HUGE_VAL)),
      most_(-least_) {
  if (box) {
    const Eigen::VectorXd margin = 1e-4 * (float_vector(box->most) - float_vector(box->least));
    least_ = float_vector(box->least) + margin;
    most_ = float_vector(box->most) - margin;
  }
  for (const Node& node : graph.nodes()) units_ += node.width;
  work_ = graph.products(graph.last()) + 20 * units_;
  is_enclosed_ = graph.is_enclosed();
}

/// Runs the graph on the inputs, within the box.
void SteepSearch::place(Climbers& climbers) {
  const std::size_t lanes = climbers.inputs.cols();
  for (auto* batches : {&values_, &rates_, &gradients_, &pulls_}) {
    if (batches->empty() || batches->front().lanes() != lanes)
      *batches = graph_.batches<double>(lanes);
  }
  for (auto input : climbers.inputs.colwise()) input = input.cwiseMax(least_).cwiseMin(most_);
  matrix_of(values_[0]) = climbers.inputs;
  graph_.run(values_);
}

/// One step of the power iteration at the inputs that are placed. With a softness it also gives the
/// pulls, and the reaches of the directions as they came.
void SteepSearch::measure(Climbers& climbers, std::optional<double> softness) {
  matrix_of(rates_[0]) = climbers.directions;
  graph_.push_rates(values_, rates_);
  for (std::size_t v = 0; v < graph_.size(); ++v) {
    gradients_[v].clear();
    pulls_[v].clear();
  }
  const auto changes = matrix_of(rates_.back());
  matrix_of(gradients_.back()) = scaled_columns(changes, 1 / column_lengths(changes));
  climbers.reaches.setConstant(climbers.inputs.cols(), HUGE_VAL);
  for (std::size_t v = graph_.size() - 1; v > 0; --v) {
    if (const Nonlinear* own = graph_[v].nonlinear; own != nullptr && softness) {
      const std::size_t u = own->source;
      Eigen::ArrayXd width = Eigen::ArrayXd::Constant(climbers.inputs.cols(), 1e-300);
      for (const auto row : matrix_of(values_[u]).rowwise())
        width += row.transpose().array().square();
      width = *softness * (width / graph_[u].width).sqrt();
      own->bend({values_[u], values_[v], rates_[u], rates_[v], width.data(), gradients_[v],
                 pulls_[v], pulls_[u], climbers.reaches.data()});
    }
    graph_.pull_gradient(v, values_, gradients_);
    if (softness) graph_.pull_gradient(v, values_, pulls_);
  }
  climbers.pulls = matrix_of(pulls_[0]);
  Eigen::MatrixXd gradients = matrix_of(gradients_[0]);
  for (Eigen::Index j = 0; j < gradients.rows(); ++j) {
    if (least_[j] >= most_[j]) gradients.row(j).setZero();
  }
  climbers.gains = column_lengths(gradients);
  // A logarithm has a slope where it has no value, and a product gets steeper without end, up to
  // where no enclosure is narrow enough to show it.
  const auto is_moderate = [&](Eigen::Index k) {
    constexpr double limit = 1e9;
    return (climbers.inputs.col(k).array().abs() < limit).all() &&
           (matrix_of(values_.back()).col(k).array().abs() < limit).all();
  };
  for (Eigen::Index k = 0; k < gradients.cols(); ++k) {
    if ((!is_enclosed_ || is_moderate(k)) && climbers.gains[k] > 1e-140 &&
        std::isfinite(climbers.gains[k])) {
      climbers.directions.col(k) = gradients.col(k) / climbers.gains[k];
    } else {
      climbers.gains[k] = 0;
    }
  }
}

SteepInput SteepSearch::find(bool climb, const Budget& budget) {
  Mover mover(graph_, budget.seed);
  // Moves without the matrix gain less, so fewer climbers take more of them.
  const Eigen::Index population = mover.has_matrix() ? 64 : 8;
  const int rounds =
      std::clamp(std::min((mover.has_matrix() ? 2e9 : 3e9) / work_, 1000 * units_) / population,
                 20.0, mover.has_matrix() ? 1500.0 : 3000.0);
  const auto scattered = [&] {
    Climbers fresh{mover.scattered(population), mover.directions(population)};
    if (most_.allFinite()) fresh.inputs.colwise() += 0.5 * (least_ + most_);
    return fresh;
  };
  Climbers climbers = scattered();
  place(climbers);
  measure(climbers, 1);
  Eigen::Index leader = 0;
  climbers.gains.maxCoeff(&leader);
  SteepInput best{climbers.inputs.col(leader), climbers.directions.col(leader)};
  for (int round = 0; climb && round < rounds && !budget.exhausted(); ++round) {
    const double left = 1 - static_cast<double>(round) / rounds;
    // The first tenth of the rounds only looks for good starts.
    const bool scattering = left > 0.9;
    Climbers next =
        scattering ? scattered()
                   : Climbers{mover.moved(climbers.inputs, climbers.pulls), climbers.directions};
    place(next);
    measure(next, std::pow(mover.has_matrix() ? 0.01 : 0.03, mover.uniform()));
    for (Eigen::Index k = 0; k < population; ++k) {
      // As in annealing, a move may lose a share of the gain that falls to nothing.
      const double tolerated =
          scattering ? 0 : (mover.has_matrix() ? 0.5 : 0.15) * left * left * mover.uniform();
      if (next.gains[k] >= (1 - tolerated) * climbers.gains[k]) climbers.copy(k, next, k);
      if (next.gains[k] > best.gain)
        best = {next.inputs.col(k), next.directions.col(k), next.gains[k]};
    }
    if (left < 0.6 && round % (rounds / 10) == 0) climbers.replace_worse_half();
  }
  return steepest_at(best.input, best.direction, budget);
}

SteepInput SteepSearch::steepest_at(const Eigen::VectorXd& input, const Eigen::VectorXd& direction,
                                    const Budget& budget) {
  constexpr Eigen::Index lanes = Batch<double>::group;
  Climbers climber{input.replicate(1, lanes), direction.replicate(1, lanes)};
  place(climber);
  const double steps = std::clamp(1e8 / work_, 12.0, 20'000.0);
  for (int step = 0; step < steps && !budget.exhausted(); ++step) {
    const Eigen::VectorXd earlier = climber.directions.col(0);
    measure(climber, std::nullopt);
    if ((climber.directions.col(0) - earlier).norm() < 1e-15) break;
  }
  const Eigen::VectorXd steepest = climber.directions.col(0);
  measure(climber, 1);
  return {climber.inputs.col(0), steepest, climber.gains[0], climber.reaches[0]};
}

}  // namespace hullproof
