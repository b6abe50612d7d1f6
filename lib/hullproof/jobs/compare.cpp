#include "hullproof/jobs/compare.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/float_claims.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/jobs/enclosed_comparison.hpp"
#include "hullproof/jobs/property_source.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Without a `width`, every column is an output.
Inputs read_outputs(const std::string& path, std::optional<std::size_t> width,
                    const CompareJob& job, const Control& control) {
  ReadOptions options;
  options.warn = control.warn;
  options.decimal = job.data.reading.decimal;
  options.unlabelled = !width;
  options.non_finite = true;
  InputFile file(path);
  return read_inputs(file, width, options);
}

/// A model with one score may give one column, or one for each of its two classes.
Coordinates given_outputs(const CompareJob& job, const StoredGraph& stored, std::size_t rows,
                          const Control& control) {
  const std::size_t width = stored.outputs();
  const bool binary =
      stored.last_activation == LastActivation::binary_sigmoid || stored.gives_one_probability;
  const auto* path = std::get_if<std::string>(&job.outputs);
  std::optional<Inputs> read;
  if (path != nullptr)
    read = read_outputs(*path, binary ? std::nullopt : std::optional(width), job, control);
  const Coordinates& given = read ? read->points.coordinates() : std::get<Coordinates>(job.outputs);
  const std::size_t columns = given.dimensions() + (read && read->labelled ? 1 : 0);
  if (given.size() == rows && (columns == width || (binary && columns == 1))) return given;
  throw InputError(fmt::format("{}: has {} rows of {} columns, where {} rows of {}{} are needed",
                               path != nullptr ? *path : "the table of outputs", given.size(),
                               columns, rows, binary ? "1 or " : "", width));
}

/// The column of the first of two classes, before that of the second.
Coordinates with_first_class(const Coordinates& second, bool probabilities) {
  IntegerVector cells;
  for (std::size_t row = 0; row < second.size(); ++row) {
    const Integer value = second.numerator(row, 0);
    cells.push_back(probabilities ? Integer(second.denominator() - value) : 0);
    cells.push_back(value);
  }
  return {2, narrowest_cells(std::move(cells)), second.denominator()};
}

/// The exact outputs at the rows that the budget has reached.
void add_values(Certificate& certificate, const std::vector<BoundedOutputs>& bounds,
                const Coordinates& inputs) {
  Rows reached;
  std::vector<Vector> outputs;
  for (std::uint32_t row = 0; row < bounds.size(); ++row) {
    if (bounds[row].exact.empty()) continue;
    reached.push_back(row);
    outputs.push_back(bounds[row].exact);
  }
  if (reached.empty()) return;
  Json claim = values_claim(Coordinates(outputs));
  if (reached.size() < inputs.size()) claim["inputs"] = encode_rows(inputs.select(reached));
  certificate.add(std::move(claim));
}

Expectation within_bound(const Comparison& comparison, const Points& points, Precision precision,
                         bool is_enclosed) {
  const char* name = precision_name(precision);
  std::string detail;
  if (!comparison.outside.empty()) {
    detail = fmt::format("{} of {} rows are outside the rounding bound of {}; {}",
                         comparison.outside.size(), points.size(), name,
                         deviation_words(comparison.worst.value(), points));
  } else if (!comparison.unbounded.empty()) {
    detail = fmt::format(
        "{} rows have no bound, first line {}: {} may overflow{} there, or the time ran out",
        comparison.unbounded.size(), points.line(comparison.unbounded[0]), name,
        is_enclosed ? " or leave a curve's domain" : "");
  }
  return {fmt::format("every output is within the rounding bound of {}", name),
          outcome_of(comparison.passed()), detail};
}

}  // namespace

std::string deviation_words(const Deviation& deviation, const Points& points) {
  return fmt::format(
      "worst: row {} (line {}), output {}, whose exact value {} is {}; rounding explains up to {}",
      deviation.row + 1, points.line(deviation.row), deviation.output, approximate(deviation.exact),
      stands_for_non_finite(deviation.given) ? "given as infinite or NaN"
                                             : "missed by " + approximate(deviation.error()),
      bound_text(Towards::above, deviation.bound));
}

CompareResult run_job(const CompareJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.network(job.network, [&](SharedNetwork file) {
    return network_for_runs(std::move(file), true, job.ulps);
  });
  std::optional<RegionSearch> search;
  if (stored->graph().is_enclosed() || stored->approximate_step) {
    // The precision is the user's word, even where the file's tensors are narrower.
    if (const auto obstacle = float_runs(*stored, job.precision, true).obstacle)
      throw InputError(*obstacle);
    search.emplace(search_for(*stored, job.precision));
  }
  const LastActivation last = stored->last_activation;
  if (job.probabilities.value_or(false) && last == LastActivation::none) {
    throw InputError("the network ends in no Softmax or Sigmoid, so it gives no probabilities");
  }
  if (const std::optional<std::string> type = narrowing_below(*stored, job.precision)) {
    throw InputError(fmt::format("a Cast of the network rounds to {}, so no run of it keeps to {}",
                                 *type, precision_name(job.precision)));
  }
  Inputs inputs = steps.clipped(steps.inputs(job.data, *stored), *stored);
  const Points& points = inputs.points;
  Coordinates given = given_outputs(job, *stored, points.size(), control);
  for (Caution caution = Caution::usual;;) {
    Certificate certificate = certificate_about_runs(*stored, points);
    if (search) certificate.set_graph(search->graph());
    // The checker repeats the work on the bounds, and that on the outputs twice.
    const Budget budget = steps.search(HUGE_VAL).share(0.8);
    const std::vector<BoundedOutputs> bounds =
        search ? enclose_outputs(*search, points.coordinates(), caution, budget, certificate)
               : bounded_outputs(stored->graph(), points.coordinates(), job.precision, budget);
    const bool probabilities =
        job.probabilities ? *job.probabilities
                          : last != LastActivation::none && are_activated(bounds, given, last);
    if (given.dimensions() < stored->outputs()) given = with_first_class(given, probabilities);
    std::optional<Rational> tolerance;
    if (probabilities) tolerance = activation_tolerance(given.dimensions(), job.precision);
    Comparison comparison =
        tolerance ? compared(bounds, given, last, *tolerance) : compared(bounds, given);
    if (!search) {
      add_values(certificate, bounds, points.coordinates());
      steps.note_drift(certificate, stored->graph(), largest_magnitude(points.coordinates()));
      add_rounding(certificate, bounds, job.precision, probabilities ? nullptr : &given);
    }
    try {
      Certified certified = Steps(steps).certified(
          std::move(certificate),
          {within_bound(comparison, points, job.precision, search.has_value())});
      return {std::move(certified),  stored,    std::move(inputs),
              std::move(comparison), tolerance, search.has_value()};
    } catch (const Rejected&) {
      if (!search) throw;
      caution = more_cautious(caution);
    }
  }
}

}  // namespace hullproof
