#include "hullproof/jobs/decompose.hpp"

#include <algorithm>

#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/paper/decomposition/hull_vertices.hpp"

namespace hullproof {
namespace {

FewestParts find_parts(const DecomposeJob& job, const Points& points,
                       const std::vector<std::string>& classes, const Budget& budget) {
  if (job.aim == DecomposeJob::Aim::minimal) return decompose_minimally(points, job.effort, budget);
  if (job.aim == DecomposeJob::Aim::few_parts) return {decompose(points, job.effort, budget)};
  std::vector<std::uint32_t> order;
  order.reserve(classes.size());
  for (const std::string& name : classes) order.push_back(points.class_index(name));
  return decompose_sequentially(points, order, job.effort, budget);
}

}  // namespace

DecomposeResult run_job(const DecomposeJob& job, const Control& control) {
  Steps steps(control);
  auto [counts, points, classes] = steps.choose(steps.points(job.data), job.classes);
  FewestParts found =
      find_parts(job, points, classes, steps.search(seconds_to_finish_parts(points, false)));
  std::vector<Rows> vertices;
  if (found.structure.decomposition && has_hull_vertices(points.dimensions())) {
    for (const Part& part : found.structure.decomposition->parts) {
      vertices.push_back(hull_vertices(points.coordinates(), part.rows));
    }
  }
  const std::size_t lower_bound = std::max(found.lower_bound, points.classes());
  return {steps.certified(certify(points, found), {completion("decompose", !found.undecided())}),
          counts,
          std::move(points),
          std::move(found),
          lower_bound,
          std::move(vertices)};
}

}  // namespace hullproof
