#include "hullproof/jobs/compare.hpp"

#include <fmt/format.h>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

Coordinates given_outputs(const CompareJob& job, std::size_t rows, std::size_t width,
                          const Control& control) {
  const auto* path = std::get_if<std::string>(&job.outputs);
  if (path == nullptr) return std::get<Coordinates>(job.outputs);
  ReadOptions options;
  options.warn = control.warn;
  options.decimal = job.data.reading.decimal;
  const Inputs given = read_inputs(*path, width, options);
  if (given.labelled || given.points.size() != rows) {
    throw InputError(fmt::format("{}: has {} rows of {} columns, where {} rows of {} are needed",
                                 *path, given.points.size(), width + (given.labelled ? 1 : 0), rows,
                                 width));
  }
  return given.points.coordinates();
}

Expectation within_bound(const Comparison& comparison, const Points& points, Precision precision) {
  const char* name = precision_name(precision);
  std::string detail;
  if (!comparison.outside.empty()) {
    detail = fmt::format("{} of {} rows are outside the rounding bound of {}; {}",
                         comparison.outside.size(), points.size(), name,
                         deviation_words(comparison.worst.value(), points));
  } else if (!comparison.unbounded.empty()) {
    detail = fmt::format(
        "{} rows have no bound, first line {}: {} may overflow there, or the time ran out",
        comparison.unbounded.size(), points.line(comparison.unbounded[0]), name);
  }
  return {fmt::format("every output is within the rounding bound of {}", name),
          outcome_of(comparison.passed()), detail};
}

}  // namespace

std::string deviation_words(const Deviation& deviation, const Points& points) {
  return fmt::format(
      "worst: row {} (line {}), output {}, whose exact value {} is missed by {}; "
      "rounding explains up to {}",
      deviation.row + 1, points.line(deviation.row), deviation.output, approximate(deviation.exact),
      approximate(deviation.error()), bound_text(Towards::above, deviation.bound));
}

CompareResult run_job(const CompareJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.chain(job.network);
  const Network& network = stored->network();
  Inputs inputs = steps.inputs(job.data, *stored);
  const Points& points = inputs.points;
  const Coordinates given = given_outputs(job, points.size(), network.outputs(), control);
  const auto start = Budget::Clock::now();
  Certificate certificate =
      certify_values(network, points, evaluate(network, points.coordinates()));
  // The checker evaluates the network once more.
  const Budget budget =
      steps.search(std::chrono::duration<double>(Budget::Clock::now() - start).count());
  Comparison comparison =
      compare_outputs(stored_chain(*stored, Reading::with_program).program.value(),
                      points.coordinates(), given, job.precision, budget);
  return {
      steps.certified(std::move(certificate), {within_bound(comparison, points, job.precision)}),
      stored, std::move(inputs), std::move(comparison)};
}

}  // namespace hullproof
