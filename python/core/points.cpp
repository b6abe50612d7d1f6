#include "hullproof/io/points/factors.hpp"
#include "hullproof/io/points/npy.hpp"
#include "hullproof/jobs/decompose.hpp"
#include "hullproof/jobs/logistic.hpp"
#include "hullproof/jobs/prove.hpp"
#include "hullproof/jobs/separate.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/regression/subspace.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

Coordinates coordinates_of_npy(std::string_view bytes) {
  const InputFile file("the array", bytes);
  const Array array = npy_array(file);
  return read_array(file, array, {{}, array.shape.at(1)}).coordinates;
}

/// `stored` has one row for each stored number.
Coordinates coordinates_of_csr(std::size_t dimensions, std::vector<std::size_t> starts,
                               Rows columns, const Coordinates& stored) {
  return in_better_form(
      {dimensions, {std::move(starts), std::move(columns)}, stored.stored(), stored.denominator()});
}

void name_columns(
    Points& points,
    const std::vector<std::tuple<std::string, std::optional<std::string>, std::size_t>>& features) {
  Heading heading;
  for (const auto& [name, level, column] : features)
    heading.variables.push_back({name, level, column});
  points.set_heading(std::move(heading));
}

std::vector<Vector> sample_rows(const Points& points, std::size_t most) {
  std::vector<Vector> rows;
  for (const std::uint32_t row : evenly_spaced(run_of_rows(points.size()), most))
    rows.push_back(points.coordinates().point(row));
  return rows;
}

py::dict separate_points(const PlainData& data, const std::vector<std::string>& classes,
                         bool one_vs_rest, bool margin, bool errors, const Limits& limits) {
  SeparateResult result =
      run(SeparateJob{source_of(data), classes, one_vs_rest, margin, {}, errors}, limits);
  py::dict fields = certified_fields(result);
  py::list results;
  for (std::size_t k = 0; k < result.found.questions.size(); ++k) {
    results.append(plain(result.points, result.found.finding(k, result.points.dimensions()),
                         result.found.about(k).errors));
  }
  fields["results"] = results;
  return fields;
}

py::dict logistic_points(const PlainData& data, bool intercept,
                         const std::optional<std::string>& baseline,
                         const std::vector<std::string>& order, const Limits& limits) {
  LogisticResult result =
      run(LogisticJob{source_of(data), intercept, baseline, {}, false, order}, limits);
  py::dict fields = certified_fields(result);
  py::list coefficients;
  for (const Coefficient& own : result.coefficients)
    coefficients.append(py::make_tuple(own.name, own.label, own.estimate_word(), own.aliased_with));
  fields["coefficients"] = coefficients;
  py::dict nearly_aliased;
  for (const NearlyAliased& own : result.nearly_aliased)
    nearly_aliased[py::str(own.name)] = own.aliased_with;
  fields["nearly_aliased"] = nearly_aliased;
  fields["verdict"] = result.verdict;
  fields["baseline"] = result.baseline;
  fields["perfect"] = result.perfect;
  fields["partial"] = result.partial;
  return fields;
}

py::dict decompose_points(const PlainData& data, bool sequential, bool minimal, double effort,
                          const Limits& limits) {
  using Aim = DecomposeJob::Aim;
  const Aim aim = minimal ? Aim::minimal : sequential ? Aim::sequential : Aim::few_parts;
  DecomposeResult result = run(DecomposeJob{source_of(data), {}, aim, effort}, limits);
  py::dict fields = certified_fields(result);
  add_structure(result.found.structure, fields);
  fields["verdict"] = result.found.verdict();
  fields["lower_bound"] = result.lower_bound;
  return fields;
}

py::dict prove_points(const PlainData& data, std::optional<int> theorem, bool one_layer,
                      bool orthogonal, bool hulls, bool wide, const std::optional<Rational>& radius,
                      const std::optional<PlainData>& test, double effort,
                      const std::optional<std::string>& onnx, const Limits& limits) {
  ProveJob job{source_of(data), {},         {theorem, effort},
               one_layer,       orthogonal, export_options(onnx),
               hulls,           wide,       radius};
  if (test) job.test = source_of(*test);
  ProveResult result = run(job, limits);
  py::dict fields = certified_fields(result);
  add_proof(std::move(result.proof), result.points, fields);
  fields["onnx"] = plain(result.onnx);
  if (result.cascade) {
    fields["theorem"] = 11;
    fields["distance_squared"] = py::make_tuple(result.cascade->lower_bound(), Rational(1));
    fields["margins"] = plain(result.points, result.cascade->distances.margins);
    fields["network"] = held(std::move(result.cascade->network), result.points.class_names());
  }
  if (result.hulls) fields["on_hulls"] = result.hulls->proved == result.hulls->parts;
  if (result.hulls && result.hulls->proved == result.hulls->parts) fields["radius"] = result.radius;
  if (result.test) fields["test"] = py::make_tuple(result.test->points, result.test->correct);
  py::list nearest;
  for (const NearestPair& pair :
       result.distances ? result.distances->nearest : std::vector<NearestPair>())
    nearest.append(pair.squared);
  fields["nearest"] = nearest;
  return fields;
}

}  // namespace

void bind_points(py::module_& module) {
  py::class_<Coordinates>(module, "Coordinates")
      .def(py::init<const std::vector<Vector>&>())
      .def_static("from_npy", coordinates_of_npy)
      .def_static("from_csr", coordinates_of_csr);
  py::class_<Points>(module, "Points")
      .def(py::init<Coordinates, std::vector<std::uint32_t>, const std::vector<std::string>&>())
      .def(py::init([](const Coordinates& rows) { return Points(rows, Rows(rows.size()), {""}); }))
      .def("name_columns", name_columns)
      .def("sample", sample_rows)
      .def("class_names", &Points::class_names);
  module.def("level_order", level_order);
  module.def("separate", separate_points);
  module.def("logistic", logistic_points);
  module.def("decompose", decompose_points);
  module.def("prove", prove_points);
}

}  // namespace hullproof::python
