#include "hullproof/regions/domain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hullproof/engine/sweep.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/regions/first_bounds.hpp"

namespace hullproof {
namespace {

class Partitioner {
 public:
  Partitioner(const FloatProblem& problem, const Budget& budget)
      : problem_(problem), budget_(budget) {}

  /// False at the first box that is too small to halve again.
  bool cover(const Region& region, ProofNode& proof, std::size_t depth) {
    budget_.poll();
    FloatProblem own = problem_.on(region);
    own.grid_step = problem_.grid_step;
    ProofSteps unused;
    Bounds bounds = first_bounds(own, unused, budget_);
    if (!bounds.unbounded) bounds.bound(own.top());
    if (bounds.largest < FloatProblem::moderate) {
      result.largest = std::max(result.largest, bounds.largest);
      result.parts.push_back({region, &proof});
      return true;
    }
    const std::vector<double> slopes = slopes_of_argument(own, bounds);
    const bool is_last = depth == 40 || result.parts.size() > 4096 || region.has_shape() ||
                         own.free_inputs().empty();
    if ((depth == 0 || is_last) && finds_input(region, slopes)) return false;
    if (is_last) {
      name_node(bounds);
      return false;
    }
    // Without any slope, the widest side wins.
    const std::uint32_t j = std::ranges::max(own.free_inputs(), {}, [&](std::size_t k) {
      const double width = own.most[k] - own.least[k];
      return depth % 2 == 0 ? (std::abs(slopes[k]) + 1e-100) * width
                            : width / (problem_.most[k] - problem_.least[k]);
    });
    const Rational middle = (region.box.least[j] + region.box.most[j]) / 2;
    proof.steps.split_at({0, j}, middle);
    for (const bool upper_side : {false, true}) {
      Region half = region;
      (upper_side ? half.box.least : half.box.most)[j] = middle;
      if (!cover(half, *proof.add_branch(), depth + 1)) return false;
    }
    return true;
  }

  Partition result;

 private:
  /// By input, of the first value that the unbounded one reads.
  static std::vector<double> slopes_of_argument(const FloatProblem& problem, const Bounds& bounds) {
    std::vector<double> slopes(problem.inputs());
    if (!bounds.unbounded) return slopes;
    const Nonlinear& own = *problem[bounds.unbounded->node].nonlinear;
    Sweep<double> sweep(problem);
    sweep.start(own.source).edit(own.windows[own.windows.first(bounds.unbounded->unit)])[0] = 1;
    sweep.pull_back(bounds);
    for (std::size_t j = 0; j < slopes.size(); ++j) {
      if (std::isfinite(sweep.coefficients[0][j][0])) slopes[j] = sweep.coefficients[0][j][0];
    }
    return slopes;
  }

  /// It tries the middle of the box, and the corners at which the argument seems extreme.
  bool finds_input(const Region& region, const std::vector<double>& slopes) {
    std::vector<Vector> tries(
        3, region.has_shape() ? region.hull.value().point(0) : middle_of(region.box));
    for (std::size_t j = 0; j < slopes.size() && !region.has_shape(); ++j) {
      tries[slopes[j] < 0 ? 1 : 0][j] = region.box.least[j];
      tries[slopes[j] < 0 ? 0 : 1][j] = region.box.most[j];
    }
    for (const Vector& x : tries) {
      try {
        enclose(problem_.graph, x, problem_.graph.last());
      } catch (const OutsideDomain& error) {
        if (!error.is_sure) continue;
        std::vector<std::string> numbers;
        for (const Rational& own : x) numbers.push_back(to_string(own));
        result.obstacle =
            fmt::format("at the input ({}), {}", fmt::join(numbers, ", "), error.what());
        return result.names_input = true;
      }
    }
    return false;
  }

  void name_node(const Bounds& bounds) {
    result.obstacle = "the bounds on the network's values are too large";
    if (!bounds.unbounded) return;
    const auto [v, i] = *bounds.unbounded;
    const Nonlinear& own = *problem_[v].nonlinear;
    const std::size_t j = own.windows[own.windows.first(i)];
    result.obstacle = fmt::format(
        "{} may have no value, or a huge one: it takes the {} of a number that is only known to "
        "lie from {:.6g} to {:.6g}",
        node_phrase(problem_.graph, v), own.noun(), bounds.of(own.source).lower[j],
        bounds.of(own.source).upper[j]);
  }

  const FloatProblem& problem_;
  const Budget& budget_;
};

}  // namespace

Partition partition_until_bounded(const FloatProblem& problem, ProofNode& proof,
                                  const Budget& budget) {
  Partitioner partitioner(problem, budget);
  partitioner.cover(problem.region, proof, 0);
  return std::move(partitioner.result);
}

}  // namespace hullproof
