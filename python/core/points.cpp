#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/constructions/one_layer.hpp"
#include "hullproof/formats/npy.hpp"
#include "hullproof/formats/stored_network.hpp"
#include "hullproof/run/input_error.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

Coordinates coordinates_of_npy(std::string_view bytes) {
  const InputFile file("the array", bytes);
  const Array array = npy_array(file);
  return read_array(file, array, {{}, array.shape.at(1)}).coordinates;
}

/// Rows, the numerators of their weights, and the denominator.
py::tuple plain(const Combination& combination) {
  return py::make_tuple(combination.rows, combination.weights.numerators,
                        combination.weights.denominator);
}

py::dict plain(const Finding& finding) {
  py::dict fields(py::arg("first") = finding.question.first,
                  py::arg("second") = finding.question.second,
                  py::arg("verdict") = finding.verdict());
  if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
    fields["hyperplane"] = py::make_tuple(hyperplane->weights, hyperplane->bias);
  } else if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
    fields["common_point"] = py::make_tuple(plain(overlap->first), plain(overlap->second));
  }
  if (const std::optional<Margin>& margin = finding.margin) {
    fields["margin_squared"] = py::make_tuple(margin->lower, margin->upper);
    fields["nearest_points"] = py::make_tuple(plain(margin->first), plain(margin->second));
  }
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

py::dict separate_points(const Points& points, const std::vector<std::string>& classes,
                         bool one_vs_rest, bool margin, const Limits& limits) {
  std::vector<Finding> findings;
  py::dict fields = run_certified(limits, [&](const Budget& budget) {
    findings =
        separate_classes(points, questions_about(points, classes, one_vs_rest), margin, budget);
    return certify(points, findings);
  });
  py::list results;
  for (const Finding& finding : findings) results.append(plain(finding));
  fields["results"] = results;
  return fields;
}

py::dict decompose_points(const Points& points, bool sequential, bool minimal, double effort,
                          const Limits& limits) {
  FewestParts found;
  py::dict fields = run_certified(limits, [&](const Budget& budget) {
    found = minimal      ? decompose_minimally(points, effort, budget)
            : sequential ? decompose_sequentially(points, {}, effort, budget)
                         : FewestParts{decompose(points, effort, budget)};
    return certify(points, found);
  });
  add_plain(found.structure, fields);
  fields["verdict"] = found.verdict();
  fields["lower_bound"] = std::max(found.lower_bound, points.classes());
  return fields;
}

py::dict prove_points(const Points& points, std::optional<int> theorem, bool one_layer,
                      bool orthogonal, double effort, const Limits& limits) {
  Proof proof;
  std::optional<OrthogonalCascade> cascade;
  py::dict fields = run_certified(limits, [&](const Budget& budget) {
    proof = one_layer ? prove_with_one_layer(points, effort, budget)
                      : prove(points, {theorem, effort}, budget);
    if (orthogonal) cascade = orthogonalize(proof, points, budget);
    return cascade ? certify(points, *cascade, proof.structure) : certify(points, proof);
  });
  add_plain(proof.structure, fields);
  fields["verdict"] = verdict_name(proof.verdict);
  fields["theorem"] = cascade ? 11 : proof.theorem;
  if (cascade) {
    fields["distance_squared"] = py::make_tuple(cascade->lower_bound(), Rational(1));
    proof.network = std::move(cascade->network);
  }
  if (proof.network) {
    fields["network"] =
        StoredNetwork{std::move(*proof.network),
                      proof.images ? std::vector<std::string>() : points.class_names(),
                      {},
                      {},
                      {}};
  }
  return fields;
}

}  // namespace

void bind_points(py::module_& module) {
  py::class_<Coordinates>(module, "Coordinates")
      .def(py::init<const std::vector<Vector>&>())
      .def_static("from_npy", coordinates_of_npy);
  py::class_<Points>(module, "Points")
      .def(py::init<Coordinates, std::vector<std::uint32_t>, const std::vector<std::string>&>())
      .def("class_names", &Points::class_names);
  module.def("separate", separate_points);
  module.def("decompose", decompose_points);
  module.def("prove", prove_points);
}

}  // namespace hullproof::python
