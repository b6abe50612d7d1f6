#include "hullproof/testing/solvers/shrinking.hpp"

namespace hullproof {
namespace {

/// The points without the rows from `begin` to `end`, and without one column if it is given.
std::optional<Points> points_without(const Points& points, std::size_t begin, std::size_t end,
                                     std::optional<std::size_t> column = {}) {
  std::vector<Vector> rows;
  std::vector<std::string> labels;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (begin <= row && row < end) continue;
    Vector& point = rows.emplace_back(points.coordinates().point(row));
    if (column) point.erase(point.begin() + *column);
    labels.push_back(points.class_names()[points.labels()[row]]);
  }
  if (rows.empty() || rows[0].empty()) return std::nullopt;
  Points smaller(rows, labels);
  return smaller.classes() == 2 ? std::optional(std::move(smaller)) : std::nullopt;
}

/// Whether an instance with this exact answer can show the fault at all, which saves a call.
bool admits_fault(const Finding& truth, Fault fault) {
  return fault == Fault::broken || truth.overlapping() == (fault == Fault::false_separable);
}

}  // namespace

Points shrink_failure(Points points, Fault fault, const Solver& solver, std::size_t most_calls,
                      const Budget& budget) {
  const auto adopt = [&](std::optional<Points> smaller) {
    if (!smaller) return false;
    const Finding truth = true_finding(*smaller, budget);
    if (!admits_fault(truth, fault)) return false;
    if (most_calls-- == 0 || budget.exhausted()) throw OutOfTime();
    if (judge(*smaller, truth, solver(*smaller)).fault != fault) return false;
    points = std::move(*smaller);
    return true;
  };
  try {
    for (std::size_t before = 0; before != points.size() + points.dimensions();) {
      before = points.size() + points.dimensions();
      for (std::size_t run = points.size() / 2; run > 0; run /= 2) {
        for (std::size_t begin = 0; begin < points.size();) {
          if (!adopt(points_without(points, begin, begin + run))) begin += run;
        }
      }
      for (std::size_t column = points.dimensions(); column-- > 0;) {
        adopt(points_without(points, 0, 0, column));
      }
    }
  } catch (const OutOfTime&) {
    // The smallest failure so far is still a failure.
  }
  return points;
}

}  // namespace hullproof
