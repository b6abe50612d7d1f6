#include "hullproof/jobs/eval.hpp"

#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {

std::size_t count_correct(const Points& points, const ClassOutputs& matching,
                          const Coordinates& outputs) {
  std::size_t correct = 0;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (is_one_largest(outputs.numerators(row), matching.outputs[points.labels()[row]])) ++correct;
  }
  return correct;
}

EvalResult run_job(const EvalJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.network(job.network);
  const Graph& graph = stored->folded().graph;
  const Inputs inputs = steps.clipped(steps.inputs(job.data, *stored), *stored);
  const Points& points = inputs.points;
  EnclosedImages images =
      graph.is_enclosed()
          ? in_decimals(enclose(graph, points.coordinates(), graph.last(), control.budget))
          : EnclosedImages{evaluate(graph, points.coordinates(), graph.last(), control.budget), 0};
  EvalResult result{{}, stored, inputs, std::move(images.middles)};
  result.matching = steps.match_if_possible(*stored, job.output_classes, inputs, job.data.name());
  if (result.matching) result.correct = count_correct(points, *result.matching, result.outputs);
  Certificate certificate = job.certify ? certificate_about(*stored, points) : Certificate();
  if (job.certify) certificate.add(values_claim(result.outputs, images.radius));
  result.within =
      graph.is_enclosed() ? images.radius
      : job.certify ? steps.note_drift(certificate, graph, largest_magnitude(points.coordinates()))
                    : Drift(graph).at(points.coordinates());
  if (!job.scores && (stored->gives == FileOutput::activated ||
                      (stored->gives == FileOutput::scores && stored->gives_one_probability))) {
    std::vector<Vector> rows(points.size());
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row] = file_outputs(*stored, result.outputs.point(row));
    result.scores = std::exchange(result.outputs, Coordinates(rows));
  }
  static_cast<Certified&>(result) = steps.certified(std::move(certificate));
  return result;
}

}  // namespace hullproof
