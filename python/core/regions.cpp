#include "hullproof/jobs/robust.hpp"
#include "hullproof/jobs/verify.hpp"
#include "hullproof/regression/subspace.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

std::optional<Precision> optional_precision(const std::optional<std::string>& name) {
  return name && name != "real" ? std::optional(precision_named(*name)) : std::nullopt;
}

py::object plain_witness(const std::optional<Witness>& witness) {
  if (!witness) return py::none();
  return py::make_tuple(witness->input, witness->output, witness->in_floats);
}

py::dict verify_stored(const HeldNetwork& stored, const std::string& property,
                       const std::optional<std::string>& precision, bool scores,
                       const Limits& limits) {
  const VerifyJob job{.network = stored,
                      .property = property,
                      .precision = optional_precision(precision),
                      .scores = scores,
                      .real = precision == "real"};
  VerifyResult result = run(job, limits);
  py::dict fields = certified_fields(result);
  fields["verdict"] = result.verdict();
  fields["precision"] = result.precision ? precision_name(*result.precision) : "real";
  fields["cause"] = result.holds ? "" : result.expectations.at(0).detail;
  fields["counterexample"] = plain_witness(result.counterexample);
  py::list boxes;
  for (const std::uint32_t k : evenly_spaced(run_of_rows(result.property.queries.size()), 16)) {
    const Box& box = result.property.queries[k].box;
    boxes.append(py::make_tuple(box.least, box.most));
  }
  fields["some_boxes"] = boxes;
  return fields;
}

py::dict robust_stored(const HeldNetwork& stored, const PlainData& data, const Rational& eps,
                       bool euclidean, const PlainRange& range, bool radius, bool hulls,
                       const std::optional<std::string>& precision, bool scores,
                       const std::vector<std::string>& output_classes, const Limits& limits) {
  RobustJob job{stored, source_of(data), eps, euclidean ? Norm::euclidean : Norm::max};
  job.range = value_range(range);
  job.radius = radius;
  job.hulls = hulls;
  job.precision = optional_precision(precision);
  job.scores = scores;
  job.output_classes = output_classes;
  RobustResult result = run(job, limits);
  py::dict fields = certified_fields(result);
  fields["matching"] = plain(result.points, result.matching);
  py::list findings;
  for (const RobustFinding& found : result.findings) {
    findings.append(
        py::make_tuple(result.points.class_names()[result.points.labels()[found.rows[0]]],
                       found.rows, name_of(found.verdict), found.safe_within, found.broken_within,
                       plain_witness(found.counterexample)));
  }
  fields["results"] = findings;
  fields["accuracy"] = result.certified_accuracy();
  return fields;
}

}  // namespace

void bind_regions(py::module_& module) {
  module.def("verify", verify_stored);
  module.def("robust", robust_stored);
}

}  // namespace hullproof::python
