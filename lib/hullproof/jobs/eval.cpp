#include "hullproof/jobs/eval.hpp"

#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/jobs/steps.hpp"

namespace hullproof {

std::optional<std::size_t> count_correct(const StoredGraph& stored, const Inputs& inputs,
                                         const Coordinates& outputs) {
  if (!inputs.labelled || outputs.dimensions() < 2) return std::nullopt;
  const Points& points = inputs.points;
  const auto expected = outputs_of_classes(points, stored.class_names, outputs.dimensions());
  if (!expected) return std::nullopt;
  std::size_t correct = 0;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (is_one_largest(outputs.numerators(row), (*expected)[points.labels()[row]])) ++correct;
  }
  return correct;
}

EvalResult run_job(const EvalJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.network(job.network);
  Inputs inputs = steps.inputs(job.data, *stored);
  Coordinates outputs =
      evaluate(stored->graph, inputs.points.coordinates(), stored->graph.last(), control.budget);
  const std::optional<std::size_t> correct = count_correct(*stored, inputs, outputs);
  Certificate certificate = job.certify ? certificate_about(*stored, inputs.points) : Certificate();
  if (job.certify) certificate.add(values_claim(outputs));
  return {steps.certified(std::move(certificate)), stored, std::move(inputs), std::move(outputs),
          correct};
}

}  // namespace hullproof
