#include "hullproof/testing/solvers/judgement.hpp"

#include <fmt/format.h>

namespace hullproof {
namespace {

/// The rows that are not strictly on their class's side, with the sides chosen to make them fewest.
Rows misplaced_rows(const Points& points, const Vector& hyperplane) {
  Rows misplaced[2];
  for (std::uint32_t row = 0; row < points.size(); ++row) {
    const int side = sgn(dot(points.coordinates().point(row), hyperplane) + hyperplane.back());
    const int own = points.labels()[row] == 0 ? 1 : -1;
    if (side != own) misplaced[0].push_back(row);
    if (side != -own) misplaced[1].push_back(row);
  }
  return misplaced[misplaced[1].size() < misplaced[0].size() ? 1 : 0];
}

Judgement judge_hyperplanes(const Points& points, const std::vector<Vector>& hyperplanes) {
  std::optional<Rows> fewest;
  for (const Vector& hyperplane : hyperplanes) {
    if (hyperplane.size() != points.dimensions() + 1) {
      return {Fault::broken, fmt::format("gave {} numbers, where {} weights and a bias are needed",
                                         hyperplane.size(), points.dimensions())};
    }
    Rows misplaced = misplaced_rows(points, hyperplane);
    if (!fewest || misplaced.size() < fewest->size()) fewest = std::move(misplaced);
  }
  if (!fewest || fewest->empty()) return {};
  return {Fault::bad_hyperplane,
          fmt::format("its hyperplane misplaces {} of the {} points, first the one on line {}",
                      fewest->size(), points.size(), points.line(fewest->front()))};
}

}  // namespace

Finding true_finding(const Points& points, const Budget& budget) {
  Finding finding = separate_classes(points, every_pair(points), false, budget).at(0);
  if (!finding.separable() && !finding.overlapping()) throw OutOfTime();
  return finding;
}

Judgement judge(const Points& points, const Finding& truth, const SolverAnswer& answer) {
  using enum SolverAnswer::Verdict;
  if (answer.verdict == undecided) return {Fault::no_answer, "gave no answer"};
  if (answer.verdict == broken) return {Fault::broken, answer.remark};
  if (answer.verdict == overlapping) {
    if (truth.overlapping()) return {};
    return {Fault::false_overlapping, "said overlapping, but the classes are separable"};
  }
  if (truth.overlapping()) return {Fault::false_separable, "said separable, but the hulls overlap"};
  return judge_hyperplanes(points, answer.hyperplanes);
}

}  // namespace hullproof
