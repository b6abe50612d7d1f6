// Each lane has an input and a direction. The direction takes steps of the power method, and the
// input climbs the gain that the network would have if its kinks were rounded off.
#include "hullproof/regions/pairs/extreme_pairs.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <numeric>

#include "hullproof/engine/lanes.hpp"
#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/linear_system.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/regions/witness.hpp"

namespace hullproof {
namespace {

using Eigen::Index;
using Eigen::VectorXd;
using Measure = ChangeRatio::Measure;

/// A climber stays this share of the way inside, so that there is room for a second input.
constexpr double inside = 0.998;

Rational change_between(const ChangeRatio& ratio, const Box& from, const Box& to,
                        std::size_t only) {
  if (ratio.measure == Measure::slope)
    return ratio.is_most ? to.least[only] - from.most[only] : to.most[only] - from.least[only];
  Rational size = 0;
  for (std::size_t j = 0; j < from.least.size(); ++j) {
    const Rational lower = to.least[j] - from.most[j];
    const Rational upper = to.most[j] - from.least[j];
    const Rational own =
        ratio.is_most ? std::max<Rational>({lower, -upper, 0}) : std::max<Rational>(-lower, upper);
    size = ratio.measure == Measure::max ? std::max(size, own) : size + own * own;
  }
  return size;
}

}  // namespace

std::optional<PairWitness> measured_pair(const Graph& graph, const ChangeRatio& ratio,
                                         std::array<RegionPoint, 2> inputs) try {
  if (ratio.measure == Measure::slope &&
      inputs[0].input[ratio.input] > inputs[1].input[ratio.input])
    std::swap(inputs[0], inputs[1]);
  const Vector& x = inputs[0].input;
  const Vector& y = inputs[1].input;
  const Rational before = change_between(ratio, {x, x}, {y, y}, ratio.input);
  if (before == 0) return std::nullopt;
  const Rational own = change_between(ratio, values_at(graph, x, ratio.node),
                                      values_at(graph, y, ratio.node), ratio.value) /
                       before;
  if (ratio.is_most && ratio.measure != Measure::slope && own == 0) return std::nullopt;
  const Towards side = ratio.is_most ? Towards::below : Towards::above;
  return PairWitness{std::move(inputs), decimal_towards(side, own, 12)};
} catch (const OutsideDomain&) {
  return std::nullopt;
}

PairClimber::PairClimber(const FloatProblem& problem, const ChangeRatio& ratio, std::uint64_t seed)
    : problem_(problem),
      ratio_(ratio),
      random_(seed),
      points_(problem.inputs(), 1),
      room_(problem.inputs()),
      values_(problem.batches<double>(lanes)),
      rates_(problem.batches<double>(lanes)),
      gradients_(problem.batches<double>(lanes)),
      bends_(problem.batches<double>(lanes)) {
  const bool has_shape = problem.region.has_shape();
  const std::size_t count = std::min<std::size_t>(problem.hull_points(), 64);
  for (std::size_t k = 0; k < count; ++k) rows_.push_back(k * problem.hull_points() / count);
  if (has_shape) points_.resize(problem.inputs(), count);
  for (std::size_t j = 0; j < problem.inputs(); ++j) {
    room_[j] =
        has_shape ? problem.radius * problem.scales[j] : (problem.most[j] - problem.least[j]) / 2;
    points_(j, 0) = std::midpoint(problem.least[j], problem.most[j]);
    for (std::size_t k = 0; k < count; ++k) points_(j, k) = problem.hull_point(rows_[k], j);
  }
  if (!is_flat()) return;
  const Matrix centred = points_.colwise() - points_.rowwise().mean();
  Eigen::ColPivHouseholderQR<Matrix> factors(centred);
  factors.setThreshold(1e-9);
  basis_ = factors.householderQ() * Matrix::Identity(centred.rows(), factors.rank());
  basis_weights_ = factors.solve(basis_);
  basis_weights_.rowwise() -= basis_weights_.colwise().mean().eval();
}

void PairClimber::place(std::span<const std::vector<double>> starts) {
  const auto signed_share = [&] { return static_cast<double>(random_() >> 11) * 0x1p-52 - 1; };
  const Index n = points_.rows();
  weights_ = Matrix::NullaryExpr(points_.cols(), lanes,
                                 [&] { return 1e-3 + std::pow(signed_share(), 8); });
  weights_.array().rowwise() /= weights_.colwise().sum().eval().array();
  offsets_ = room_.asDiagonal() * Matrix::NullaryExpr(n, lanes, signed_share);
  for (std::size_t l = 0; l < starts.size(); ++l)
    offsets_.col(l) = VectorXd::Map(starts[l].data(), n) - points_.col(0);
  aim(Matrix::NullaryExpr(n, lanes, signed_share));
}

/// Moves the offsets back into the region.
void PairClimber::confine() {
  const Matrix means = points_ * weights_;
  for (Index j = 0; j < offsets_.rows(); ++j) {
    const double margin =
        (1 - inside) * std::min(room_[j], (problem_.most[j] - problem_.least[j]) / 2);
    offsets_.row(j) = offsets_.row(j)
                          .array()
                          .min(inside * room_[j])
                          .max(-inside * room_[j])
                          .min(problem_.most[j] - margin - means.row(j).array())
                          .max(problem_.least[j] + margin - means.row(j).array());
  }
  if (problem_.region.has_shape() && problem_.region.norm == Norm::euclidean) {
    const Matrix shares = (room_.array() + 1e-300).inverse().matrix().asDiagonal() * offsets_;
    offsets_.array().rowwise() *= (inside / (shares.colwise().norm().array() + 1e-300)).min(1);
  }
  matrix_of(values_[0]) = means + offsets_;
}

/// The directions of length 1 in which these gradients rise fastest.
void PairClimber::aim(const Matrix& gradients) {
  directions_ = Matrix::Zero(gradients.rows(), lanes);
  if (ratio_.measure == Measure::slope) {
    directions_.row(ratio_.input).setOnes();
    return;
  }
  for (const std::uint32_t j : problem_.free_inputs()) directions_.row(j) = gradients.row(j);
  if (ratio_.measure == Measure::max) directions_ = directions_.cwiseSign();
  if (is_flat()) directions_ = basis_ * (basis_.transpose() * directions_);
  const Eigen::RowVectorXd lengths = ratio_.measure == Measure::max
                                         ? directions_.cwiseAbs().colwise().maxCoeff().eval()
                                         : directions_.colwise().norm().eval();
  directions_.array().rowwise() /= lengths.array() + 1e-300;
}

/// For each lane, the direction in which the node changes least among at most 256.
void PairClimber::aim_at_least() {
  const std::vector<std::uint32_t>& free = problem_.free_inputs();
  const Index width = problem_[ratio_.node].width;
  const Index count =
      std::min<Index>({is_flat() ? basis_.cols() : std::ssize(free), width + 1, 256});
  Matrix axes =
      is_flat() ? basis_.leftCols(count).eval() : Matrix::Zero(points_.rows(), count).eval();
  for (Index k = 0; k < count && !is_flat(); ++k) axes(free[k], k) = 1;
  std::vector<Matrix> jacobians(lanes, Matrix(width, count));
  for (Index k = 0; k < count; ++k) {
    matrix_of(rates_[0]) = axes.col(k).replicate(1, lanes);
    problem_.push_rates(values_, rates_);
    for (Index l = 0; l < lanes; ++l) jacobians[l].col(k) = matrix_of(rates_[ratio_.node]).col(l);
  }
  for (Index l = 0; l < lanes && count > 0; ++l) {
    if (!jacobians[l].allFinite()) continue;
    const Eigen::SelfAdjointEigenSolver<Matrix> solved(jacobians[l].transpose() * jacobians[l]);
    directions_.col(l) = axes * solved.eigenvectors().col(0);
    if (ratio_.measure == Measure::max)
      directions_.col(l) /= directions_.col(l).cwiseAbs().maxCoeff();
  }
}

/// Returns the lanes' scores, and leaves the gradients of those in the inputs and the directions.
Eigen::ArrayXd PairClimber::measure(double softness) {
  matrix_of(rates_[0]) = directions_;
  problem_.push_rates(values_, rates_);
  for (std::size_t v = 0; v <= ratio_.node; ++v) {
    gradients_[v].clear();
    bends_[v].clear();
  }
  const auto changes = matrix_of(rates_[ratio_.node]);
  Eigen::ArrayXd scores(lanes);
  for (Index l = 0; l < lanes; ++l) {
    Index top = ratio_.value;
    if (ratio_.measure == Measure::euclidean) {
      scores[l] = changes.col(l).squaredNorm();
      matrix_of(gradients_[ratio_.node]).col(l) = changes.col(l) / (std::sqrt(scores[l]) + 1e-300);
      continue;
    }
    scores[l] =
        ratio_.measure == Measure::max ? changes.col(l).cwiseAbs().maxCoeff(&top) : changes(top, l);
    gradients_[ratio_.node].edit(top)[l] =
        ratio_.measure == Measure::max && changes(top, l) < 0 ? -1 : 1;
  }
  reaches_.setConstant(lanes, HUGE_VAL);
  for (std::size_t v = ratio_.node; v > 0; --v) {
    if (const Nonlinear* own = problem_[v].nonlinear) {
      const std::size_t u = own->source;
      // The lanes lie all over the region, so their spread is a fair width for a kink.
      const auto read = matrix_of(values_[u]);
      const double spread =
          (read.colwise() - read.rowwise().mean()).norm() / std::sqrt(read.size());
      const Eigen::ArrayXd width = Eigen::ArrayXd::Constant(lanes, softness * spread + 1e-100);
      own->bend({values_[u], values_[v], rates_[u], rates_[v], width.data(), gradients_[v],
                 bends_[v], bends_[u], reaches_.data()});
    }
    problem_.pull_gradient(v, values_, gradients_);
    problem_.pull_gradient(v, values_, bends_);
  }
  pulls_ = ratio_.sign() * matrix_of(bends_[0]);
  return ratio_.sign() * scores;
}

double PairClimber::climb(std::span<const std::vector<double>> starts, std::size_t steps,
                          const Budget& budget) {
  place(starts);
  Matrix momentum = Matrix::Zero(offsets_.rows(), lanes);
  for (std::size_t step = 0; step < steps && (step == 0 || !budget.exhausted()); ++step) {
    const double share = std::pow(0.03, 1.0 * step / steps);
    confine();
    problem_.run(values_);
    if (!ratio_.may_split()) aim_at_least();
    const Eigen::ArrayXd scores = measure(0.5 * share);
    for (Index l = 0; l < lanes; ++l) {
      if (!(scores[l] > best_.score) || !std::isfinite(scores[l]) || directions_.col(l).isZero())
        continue;
      best_ = {weights_.col(l), offsets_.col(l), directions_.col(l), scores[l], reaches_[l]};
    }
    if (ratio_.is_most) aim(matrix_of(gradients_[0]));
    // The first steps only turn the directions, so that a start is judged where it stands.
    if (step < 2 && ratio_.measure != Measure::slope && ratio_.is_most) continue;
    pulls_ = pulls_.array().isFinite().select(pulls_, 0);
    momentum = 0.5 * momentum +
               (pulls_.array().rowwise() / (pulls_.colwise().norm().array() + 1e-300)).matrix();
    offsets_ += (starts.empty() ? 0.6 : 0.02) * share * room_.asDiagonal() * momentum.cwiseSign();
  }
  return best_.score;
}

RegionPoint PairClimber::exact_point(const VectorXd& weights, const VectorXd& offset) const {
  const Region& region = problem_.region;
  RegionPoint point{{}, Vector(region.hull ? region.hull->size() : 0)};
  if (region.has_shape()) {
    const Vector own = convex_weights({weights.data(), rows_.size()});
    for (std::size_t k = 0; k < rows_.size(); ++k) point.hull_weights[rows_[k]] = own[k];
    point.input = mean_of(region.hull.value(), point.hull_weights);
  } else {
    std::ranges::fill(point.hull_weights, 1);
    point.input = region.box.least;
  }
  for (const std::uint32_t j : problem_.free_inputs()) {
    if (room_[j] == 0) continue;
    // Multiples of a power of two keep the numbers of a certificate short.
    const double step = std::ldexp(1, std::ilogb(room_[j]) - 30);
    point.input[j] += std::round((offset[j] + (region.has_shape() ? 0 : room_[j])) / step) * step;
  }
  return point;
}

/// Nothing if an input would leave the region.
std::optional<std::array<RegionPoint, 2>> PairClimber::pair_at(double length) const {
  VectorXd weights = best_.weights;
  VectorXd offset = best_.offset;
  if (is_flat()) {
    weights += basis_weights_ * (basis_.transpose() * best_.direction) * length;
  } else {
    offset += best_.direction * length;
  }
  if (weights.minCoeff() < 0) return std::nullopt;
  std::array pair = {exact_point(best_.weights, best_.offset), exact_point(weights, offset)};
  for (std::size_t j = 0; j < pair[0].input.size() && ratio_.measure == Measure::slope; ++j) {
    if (j != ratio_.input && pair[0].input[j] != pair[1].input[j]) return std::nullopt;
  }
  const auto is_inside = [&](const RegionPoint& own) { return lies_in(problem_.region, own); };
  return std::ranges::all_of(pair, is_inside) ? std::optional(std::move(pair)) : std::nullopt;
}

std::optional<PairWitness> PairClimber::witness() {
  if (best_.direction.size() == 0) return std::nullopt;
  const double size = is_flat()
                          ? (points_.rowwise().maxCoeff() - points_.rowwise().minCoeff()).maxCoeff()
                          : room_.maxCoeff();
  const double room = (1 - inside) * size / best_.direction.cwiseAbs().maxCoeff();
  // The nearest kink can be closer than two exact inputs can be, as at a tie in a pool.
  const double longest = std::clamp(best_.reach / 2, 1e-4 * room, room);
  std::optional<PairWitness> found =
      ratio_.measure == Measure::slope ? along_input() : std::nullopt;
  for (int halvings = 0; halvings < 24 && !(found && ratio_.sign() * found->ratio > 0);
       halvings += 2) {
    auto pair = pair_at(std::ldexp(longest, -halvings));
    if (!pair) continue;
    return measured_pair(problem_.graph, ratio_, std::move(*pair));
  }
  return found;
}

/// The largest step the wrong way on the line through the best place, which also sees jumps.
std::optional<PairWitness> PairClimber::along_input() {
  constexpr Index count = 8 * lanes;
  const Index i = ratio_.input;
  weights_ = best_.weights.replicate(1, lanes);
  Matrix places(offsets_.rows(), count);
  VectorXd levels(count);
  for (Index first = 0; first < count; first += lanes) {
    offsets_ = best_.offset.replicate(1, lanes);
    for (Index l = 0; l < lanes; ++l)
      offsets_(i, l) = room_[i] * (2.0 * (first + l) / (count - 1) - 1);
    confine();
    // A ball has less room along the input than at its middle.
    for (Index l = 0; l < lanes; ++l) {
      places.col(first + l) = best_.offset;
      places(i, first + l) = offsets_(i, l);
    }
    matrix_of(values_[0]) = points_ * weights_ + places.middleCols(first, lanes);
    problem_.run(values_);
    levels.segment(first, lanes) =
        ratio_.sign() * matrix_of(values_[ratio_.node]).row(ratio_.value);
  }
  std::array<Index, 2> ends = {0, 0};
  for (Index k = 1, lowest = 0; k < count; ++k) {
    if (levels[k] - levels[lowest] > levels[ends[1]] - levels[ends[0]]) ends = {lowest, k};
    if (levels[k] <= levels[lowest]) lowest = k;
  }
  std::array pair = {exact_point(best_.weights, places.col(ends[0])),
                     exact_point(best_.weights, places.col(ends[1]))};
  if (!lies_in(problem_.region, pair[0]) || !lies_in(problem_.region, pair[1])) return std::nullopt;
  return measured_pair(problem_.graph, ratio_, std::move(pair));
}

// Within one linear piece, a mean of small steps changes the node by the same mean of their
// changes.
std::optional<PairWitness> PairClimber::collision(double most_bits) const {
  const Graph& graph = problem_.graph;
  if (best_.direction.size() == 0 || graph.is_enclosed(ratio_.node) || graph.has_doubts())
    return std::nullopt;
  const RegionPoint start = exact_point(best_.weights, best_.offset);
  const Vector at_start =
      evaluate(graph, Coordinates(std::vector<Vector>{start.input}), ratio_.node).point(0);
  const std::size_t changing = at_start.size() - std::ranges::count(at_start, 0);
  const std::size_t count =
      std::min(is_flat() ? rows_.size() - 1 : problem_.free_inputs().size(), changing + 1);
  if (count == 0 || 100.0 * count * graph.inputs() > most_bits) return std::nullopt;
  std::vector<RegionPoint> steps;
  std::vector<Vector> inputs;
  for (std::size_t k = 0; k < count; ++k) {
    RegionPoint& own = steps.emplace_back(start);
    if (is_flat()) {
      own.hull_weights[rows_[k + 1]] += power_of_two(-40);
      own.hull_weights[rows_[0]] -= power_of_two(-40);
      own.input = mean_of(problem_.region.hull.value(), own.hull_weights);
    } else if (const std::uint32_t j =
                   problem_.free_inputs()[k * problem_.free_inputs().size() / count];
               room_[j] > 0) {
      own.input[j] += power_of_two(std::ilogb(room_[j]) - 30);
    }
    inputs.push_back(own.input);
  }
  inputs.push_back(start.input);
  const Coordinates images = evaluate(graph, Coordinates(inputs), ratio_.node);
  IntegerMatrix changes(images.dimensions(), count);
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t i = 0; i < images.dimensions(); ++i)
      changes(i, k) = images.numerator(k, i) - images.numerator(count, i);
  }
  for (const IntegerVector& mix : kernel(changes)) {
    Integer size = 0;
    for (const Integer& share : mix) size += abs(share);
    RegionPoint other = start;
    for (std::size_t k = 0; k < count; ++k) {
      const Rational share = mix[k] * power_of_two(-static_cast<long>(bit_length(size)));
      for (const auto part : {&RegionPoint::input, &RegionPoint::hull_weights}) {
        for (std::size_t j = 0; j < (start.*part).size(); ++j) {
          if ((steps[k].*part)[j] != (start.*part)[j])
            (other.*part)[j] += share * ((steps[k].*part)[j] - (start.*part)[j]);
        }
      }
    }
    if (other.input == start.input) continue;
    if (!lies_in(problem_.region, start) || !lies_in(problem_.region, other)) break;
    std::optional<PairWitness> found = measured_pair(graph, ratio_, {start, other});
    return found && found->ratio == 0 ? found : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace hullproof
