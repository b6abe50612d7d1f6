// Descent on a squared hinge loss. The hinge starts far out, where it shapes the boundary among all
// points, and closes in on the smallest margin. Only points within it cost a step.
#include "hullproof/paper/wide/margin_training.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/paper/wide/interpolant.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

using Eigen::Index;

/// A step's time grows with the cube of the units, and later axes of images hold little but noise.
constexpr Index most_units = 192;

/// The first principal axes of centred points, as rows.
Eigen::MatrixXd principal_axes(const Eigen::MatrixXd& centred) {
  const Index kept = std::min({centred.rows(), centred.cols(), most_units});
  if (centred.rows() <= centred.cols()) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(centred * centred.transpose());
    return solver.eigenvectors().rightCols(kept).transpose();
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(centred.transpose() * centred);
  // The centred points span one dimension less than their number.
  const Index rank = (solver.eigenvalues().array() > 1e-12 * solver.eigenvalues().sum()).count();
  return (centred * solver.eigenvectors().rightCols(std::min(kept, rank)))
      .colwise()
      .normalized()
      .transpose();
}

/// The points around their mean, with the usual gap as the unit of length.
struct TrainingTask {
  TrainingTask(const TrainingSet& set, bool on_principal_axes)
      : centre(set.points.rowwise().mean()),
        unit(set.usual_gap),
        limit(static_cast<float>(set.least_gap / unit)),
        signs(Floats::Constant(set.classes == 2 ? 1 : set.classes, set.points.cols(), -1)) {
    const Eigen::MatrixXd centred = (set.points.colwise() - centre) / unit;
    axes = on_principal_axes ? principal_axes(centred)
                             : Eigen::MatrixXd::Identity(centre.size(), centre.size());
    points = (axes * centred).cast<float>();
    for (Index i = 0; i < points.cols(); ++i) {
      if (set.labels[i] < signs.rows()) signs(set.labels[i], i) = 1;
    }
  }

  TrainedLayers on_given_points(TrainedLayers layers) const {
    for (TrainedLayer& layer : layers) layer.bias *= unit;
    layers[0].weights *= axes;
    layers[0].bias -= layers[0].weights * centre;
    return layers;
  }

  Eigen::VectorXd centre;
  double unit;
  /// No margin is wider.
  float limit;
  /// The sign that each output should have at each point.
  Floats signs;
  Eigen::MatrixXd axes;
  Floats points;
};

struct TrainingPlan {
  Index units;
  double steps;
  /// At the start, the hinge and the learning rate.
  float hinge = 0.5F;
  float rate = 0.1F;
  /// Inputs that should get their guessed class, besides the points.
  const GuessedInputs* guesses = nullptr;
};

struct TrainedSoFar {
  std::optional<TrainedLayers> layers;
  /// The smallest margin over its limit.
  float share = 0;
};

/// The slopes of the squared shortfalls of scores that should pass their goals, scaled to the
/// sum 1.
Floats hinge_slopes(const Floats& scores, const Floats& goals) {
  const Eigen::ArrayXXf signs = goals.array().sign();
  const Eigen::ArrayXXf short_by = ((goals - scores).array() * signs).max(0);
  return short_by * signs / -std::max(short_by.sum(), 1e-20F);
}

class MarginTraining {
 public:
  MarginTraining(const TrainingTask& task, const TrainingPlan& plan, const Budget& budget)
      : task_(task),
        plan_(plan),
        budget_(budget),
        batch_(std::min(task.points.cols(), 2 * plan.units)),
        // A survey of all points then costs at most a third of the steps between two.
        steps_a_round_(std::max<Index>(10, task.points.cols() / batch_)),
        random_(budget.seed),
        trainee_(task.points, plan.units, task.signs.rows(), random_) {}

  TrainedSoFar run() {
    const auto start = Budget::Clock::now();
    for (Index step = 0; !budget_.exhausted(); step += steps_a_round_) {
      const float margin = survey();
      double done = step / plan_.steps;
      if (budget_.deadline) {
        const std::chrono::duration<double> allowed = *budget_.deadline - start;
        done = std::max(done, (Budget::Clock::now() - start) / allowed);
      }
      if (done >= 1 || best_.share > 0.98F) break;
      budget_.progress(fmt::format("widening the margin: {:.0f}% of the limit", 100 * best_.share));
      // The hinge ends a twentieth of the margin outside the band.
      const float last = std::max(best_.share, 0.1F) * task_.limit / 20;
      const float left = std::pow(last / plan_.hinge, static_cast<float>(done));
      const float rate = plan_.rate * std::sqrt(left) * std::min(1.0, 3 * (1 - done));
      train(std::max(margin / 2, 0.0F) + left * plan_.hinge, rate, 3 * std::pow(left, 0.25F));
    }
    if (best_.layers) best_.layers = task_.on_given_points(*best_.layers);
    return std::move(best_);
  }

 private:
  /// The smallest margin, which may be negative. Keeps the layers if it is the widest so far.
  float survey() {
    // Few enough points for their values to stay in the cache.
    constexpr Index block = 512;
    const Floats& signs = task_.signs;
    Floats scores(signs.rows(), signs.cols());
    for (Index begin = 0; begin < signs.cols(); begin += block) {
      const Index count = std::min(block, signs.cols() - begin);
      scores.middleCols(begin, count) = trainee_.scores(task_.points.middleCols(begin, count));
    }
    nearest_ = scores.cwiseProduct(signs).colwise().minCoeff();
    const Eigen::VectorXf own = (signs.array() > 0).select(scores, HUGE_VALF).rowwise().minCoeff();
    const Eigen::VectorXf rest =
        (signs.array() < 0).select(scores, -HUGE_VALF).rowwise().maxCoeff();
    const float margin = (own - rest).minCoeff();
    if (margin / task_.limit > best_.share) {
      best_ = {trainee_.layers(), margin / task_.limit};
      best_.layers->back().bias -= ((own + rest) / 2).cast<double>();
    }
    return margin;
  }

  void train(float hinge, float rate, float weight_of_guesses) {
    // The points within the hinge, and as many again that may enter it before the next survey.
    std::vector<Index> near(task_.points.cols());
    std::iota(near.begin(), near.end(), 0);
    std::ranges::stable_sort(near, {}, [&](Index point) { return nearest_[point]; });
    near.resize(std::clamp<Index>(2 * (nearest_.array() < hinge).count(), batch_, near.size()));
    const float reach = trainee_.reach(task_.points);
    const Index guessed = plan_.guesses != nullptr ? batch_ : 0;
    Floats inputs(task_.points.rows(), batch_ + guessed);
    Floats goals(task_.signs.rows(), inputs.cols());
    auto next = near.end();
    for (Index step = 0; step < steps_a_round_; ++step) {
      if (near.end() - next < batch_) {
        std::ranges::shuffle(near, random_);
        next = near.begin();
      }
      for (Index k = 0; k < batch_; ++k, ++next) {
        inputs.col(k) = task_.points.col(*next);
        goals.col(k) = hinge * task_.signs.col(*next);
      }
      for (Index k = batch_; k < inputs.cols(); ++k) {
        const auto chosen = static_cast<Index>(random_() % plan_.guesses->inputs.cols());
        inputs.col(k) = plan_.guesses->inputs.col(chosen);
        goals.col(k) = 0.3F * plan_.guesses->leads.col(chosen);
      }
      const Floats& scores = trainee_.scores(inputs);
      Floats slopes(goals.rows(), goals.cols());
      slopes.leftCols(batch_) = hinge_slopes(scores.leftCols(batch_), goals.leftCols(batch_));
      slopes.rightCols(guessed) =
          weight_of_guesses * hinge_slopes(scores.rightCols(guessed), goals.rightCols(guessed));
      if (!slopes.isZero(0)) trainee_.learn(std::move(slopes), rate, reach);
    }
  }

  const TrainingTask& task_;
  TrainingPlan plan_;
  const Budget& budget_;
  Index batch_;
  Index steps_a_round_;
  std::mt19937_64 random_;
  Trainee trainee_;
  /// By point, at the last survey: its least score, taken with its signs.
  Eigen::RowVectorXf nearest_;
  TrainedSoFar best_;
};

/// Nothing where guesses would be slow, or no better than the nearest neighbour's.
TrainedSoFar trained_with_guesses(const TrainingSet& set, TrainingPlan plan,
                                  const Budget& budget) try {
  if (set.points.rows() > plan.units || set.points.size() > 1 << 16) return {};
  const TrainingTask task(set, false);
  const std::optional<GuessedInputs> guesses = guess_between(task.points, task.signs, budget);
  if (!guesses) return {};
  plan.guesses = &*guesses;
  return MarginTraining(task, plan, budget).run();
} catch (const OutOfTime&) {
  return {};
}

}  // namespace

std::optional<TrainedLayers> train_for_margin(const TrainingSet& set, double effort,
                                              const Budget& budget) {
  const TrainingTask task(set, true);
  const Index count = task.points.cols();
  // Floats cannot hold the squares of such lengths.
  if (!(task.points.array().abs() < 1e15F).all() || task.points.size() == 0) return std::nullopt;
  // More points have more boundary to follow.
  const auto wanted = std::max<Index>(task.points.rows(), std::lround(2 * std::sqrt(count)));
  const TrainingPlan plan{std::clamp<Index>((wanted + 15) / 16 * 16, 48, most_units),
                          6000 * std::max(effort, 0.1)};
  const bool is_small = count <= 2000 && plan.units <= most_units / 2;
  TrainedSoFar best = MarginTraining(task, plan, budget.share(is_small ? 0.5 : 1)).run();
  if (!is_small || best.share >= 0.75F) return std::move(best.layers);

  // The classes are tangled. If they wind, more units and a calmer start follow them better. If
  // they are noisy, the last of the margin only fits the noise, and new points gain without it.
  const TrainingPlan calmer{best.layers ? plan.units + 16 : 2 * plan.units, plan.steps, 1,
                            best.layers ? 0.05F : 0.1F};
  std::array<TrainedSoFar, 2> others;
  parallel_for(2, [&](std::size_t k) {
    others[k] = k == 0 ? MarginTraining(task, calmer, budget).run()
                       : trained_with_guesses(set, plan, budget);
  });
  if (others[0].share > best.share) best = std::move(others[0]);
  return std::move(others[1].share > 0.6F * best.share ? others[1].layers : best.layers);
}

}  // namespace hullproof
