#include "hullproof/formats/npy.hpp"
#include "hullproof/jobs/decompose.hpp"
#include "hullproof/jobs/logistic.hpp"
#include "hullproof/jobs/prove.hpp"
#include "hullproof/jobs/separate.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/separation/selection.hpp"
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

void name_columns(Points& points, const std::vector<std::string>& names) {
  Heading heading;
  for (const std::string& name : names)
    heading.variables.push_back({name, {}, heading.variables.size()});
  points.set_heading(std::move(heading));
}

/// A job may keep some classes only, and its points then remember their places.
Rows callers_rows(const Points& points, Rows rows) {
  for (std::uint32_t& row : rows) row = points.line(row) - 1;
  return rows;
}

/// For each side its rows, the numerators of their weights, and the denominator.
py::tuple plain(const Points& points, const Combination& first, const Combination& second) {
  const auto side = [&](const Combination& combination) {
    return py::make_tuple(callers_rows(points, combination.rows), combination.weights.numerators,
                          combination.weights.denominator);
  };
  return py::make_tuple(side(first), side(second));
}

py::tuple plain(const Points& points, const ErrorBounds& bounds) {
  const IntegerVector& weights = bounds.hyperplane.weights;
  return py::make_tuple(
      bounds.lower(), callers_rows(points, bounds.wrong),
      bounds.columns ? spread_out(weights, *bounds.columns, points.dimensions()) : weights,
      bounds.hyperplane.bias);
}

py::dict plain(const Points& points, const Finding& finding,
               const std::optional<ErrorBounds>& errors) {
  const std::vector<std::string>& names = points.class_names();
  py::dict fields(py::arg("first") = names[finding.question.first],
                  py::arg("verdict") = finding.verdict());
  if (finding.question.second) fields["second"] = names[*finding.question.second];
  if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
    fields["hyperplane"] = py::make_tuple(hyperplane->weights, hyperplane->bias);
  } else if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
    fields["common_point"] = plain(points, overlap->first, overlap->second);
  }
  if (const std::optional<Margin>& margin = finding.margin) {
    fields["margin_squared"] = py::make_tuple(margin->lower, margin->upper);
    fields["nearest_points"] = plain(points, margin->first, margin->second);
  }
  if (errors) fields["errors"] = plain(points, *errors);
  return fields;
}

void add_plain(const Structure& structure, py::dict& fields) {
  py::list parts;
  py::list shared;
  for (const Part& part :
       structure.decomposition ? structure.decomposition->parts : std::vector<Part>()) {
    parts.append(py::make_tuple(part.label, part.rows));
  }
  for (const auto& [first, second] : structure.shared) shared.append(py::make_tuple(first, second));
  fields["parts"] = parts;
  fields["shared_points"] = shared;
  fields["category"] = structure.category ? category_name(*structure.category) : nullptr;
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
                         const std::optional<std::string>& baseline, const Limits& limits) {
  LogisticResult result = run(LogisticJob{source_of(data), intercept, baseline}, limits);
  py::dict fields = certified_fields(result);
  py::list coefficients;
  for (const Coefficient& own : result.coefficients)
    coefficients.append(py::make_tuple(own.name, own.label, own.estimate_word(), own.aliased_with));
  fields["coefficients"] = coefficients;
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
  add_plain(result.found.structure, fields);
  fields["verdict"] = result.found.verdict();
  fields["lower_bound"] = result.lower_bound;
  return fields;
}

py::dict prove_points(const PlainData& data, std::optional<int> theorem, bool one_layer,
                      bool orthogonal, bool hulls, bool wide, const std::optional<Rational>& radius,
                      const std::optional<PlainData>& test, double effort, const Limits& limits) {
  ProveJob job{source_of(data), {}, {theorem, effort}, one_layer, orthogonal, {}, hulls, wide,
               radius};
  if (test) job.test = source_of(*test);
  ProveResult result = run(job, limits);
  py::dict fields = certified_fields(result);
  Proof& proof = result.proof;
  add_plain(proof.structure, fields);
  fields["verdict"] = verdict_name(proof.verdict);
  fields["theorem"] = result.cascade ? 11 : proof.theorem;
  if (result.cascade) {
    fields["distance_squared"] = py::make_tuple(result.cascade->lower_bound(), Rational(1));
    fields["margins"] = python::plain(result.points, result.cascade->distances.margins);
  }
  if (result.hulls) fields["on_hulls"] = result.hulls->proved == result.hulls->parts;
  if (result.hulls && result.hulls->proved == result.hulls->parts) fields["radius"] = result.radius;
  if (result.test) fields["test"] = py::make_tuple(result.test->points, result.test->correct);
  py::list nearest;
  for (const NearestPair& pair :
       result.distances ? result.distances->nearest : std::vector<NearestPair>())
    nearest.append(pair.squared);
  fields["nearest"] = nearest;
  if (result.cascade || proof.network) {
    StoredNetwork stored;
    stored.network = std::move(result.cascade ? result.cascade->network : *proof.network);
    if (!proof.images) stored.class_names = result.points.class_names();
    fields["network"] = std::make_shared<StoredGraph>(stored_graph(std::move(stored)));
  }
  return fields;
}

}  // namespace

py::list plain(const Points& points, const std::vector<Finding>& findings,
               const std::vector<std::optional<ErrorBounds>>& errors) {
  py::list results;
  for (std::size_t k = 0; k < findings.size(); ++k)
    results.append(plain(points, findings[k], k < errors.size() ? errors[k] : std::nullopt));
  return results;
}

void bind_points(py::module_& module) {
  py::class_<Coordinates>(module, "Coordinates")
      .def(py::init<const std::vector<Vector>&>())
      .def_static("from_npy", coordinates_of_npy)
      .def_static("from_csr", coordinates_of_csr);
  py::class_<Points>(module, "Points")
      .def(py::init<Coordinates, std::vector<std::uint32_t>, const std::vector<std::string>&>())
      .def(py::init([](const Coordinates& rows) { return Points(rows, Rows(rows.size()), {""}); }))
      .def("name_columns", name_columns)
      .def("class_names", &Points::class_names);
  module.def("separate", separate_points);
  module.def("logistic", logistic_points);
  module.def("decompose", decompose_points);
  module.def("prove", prove_points);
}

}  // namespace hullproof::python
