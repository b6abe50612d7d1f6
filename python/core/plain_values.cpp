#include "plain_values.hpp"

#include "hullproof/hulls/selection.hpp"

namespace hullproof::python {
namespace {

/// A job may keep some classes only, and its points then remember their places.
Rows callers_rows(const Points& points, Rows rows) {
  for (std::uint32_t& row : rows) row = points.line(row) - 1;
  return rows;
}

py::tuple plain_errors(const Points& points, const ErrorBounds& bounds) {
  const IntegerVector& weights = bounds.hyperplane.weights;
  return py::make_tuple(
      bounds.lower(), callers_rows(points, bounds.wrong),
      bounds.columns ? spread_out(weights, *bounds.columns, points.dimensions()) : weights,
      bounds.hyperplane.bias);
}

}  // namespace

DataSource source_of(const PlainData& data) {
  const auto& [origin, labelled, divisor] = data;
  DataSource source{""};
  source.reading.divide = divisor;
  if (const auto* path = std::get_if<std::string>(&origin)) {
    source.origin = *path;
  } else {
    source.origin = Inputs{*std::get<const Points*>(origin), labelled};
  }
  return source;
}

std::optional<ValueRange> value_range(const PlainRange& range) {
  return range ? std::optional(ValueRange{range->first, range->second}) : std::nullopt;
}

std::optional<ExportOptions> export_options(const std::optional<std::string>& precision) {
  if (!precision) return std::nullopt;
  return precision->empty() ? ExportOptions() : ExportOptions{precision_named(*precision)};
}

HeldNetwork held(Network network, std::vector<std::string> class_names) {
  return std::make_shared<StoredGraph>(stored_graph(std::move(network), std::move(class_names)));
}

py::dict certified_fields(Certified& result) {
  return py::dict(py::arg("certificate") = std::move(result.certificate),
                  py::arg("statements") = result.statements, py::arg("notices") = result.notices);
}

py::dict plain(const Points& points, const ClassOutputs& matching) {
  py::dict outputs;
  for (std::size_t k = 0; k < matching.outputs.size(); ++k)
    outputs[py::str(points.class_names()[k])] = matching.outputs[k];
  return outputs;
}

py::object plain(const std::optional<Exported>& onnx) {
  if (!onnx) return py::none();
  return py::make_tuple(precision_name(onnx->precision), py::bytes(onnx->bytes), onnx->unsafe);
}

py::tuple plain(const Points& points, const Combination& first, const Combination& second) {
  const auto side = [&](const Combination& combination) {
    return py::make_tuple(callers_rows(points, combination.rows), combination.weights.numerators,
                          combination.weights.denominator);
  };
  return py::make_tuple(side(first), side(second));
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
  if (errors) fields["errors"] = plain_errors(points, *errors);
  return fields;
}

void add_structure(const Structure& structure, py::dict& fields) {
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

py::list plain(const Points& points, const std::vector<Finding>& findings,
               const std::vector<std::optional<ErrorBounds>>& errors) {
  py::list results;
  for (std::size_t k = 0; k < findings.size(); ++k)
    results.append(plain(points, findings[k], k < errors.size() ? errors[k] : std::nullopt));
  return results;
}

void add_proof(Proof proof, const Points& points, py::dict& fields) {
  add_structure(proof.structure, fields);
  fields["verdict"] = verdict_name(proof.verdict);
  fields["theorem"] = proof.theorem;
  if (!proof.network) return;
  fields["network"] = held(std::move(*proof.network),
                           proof.images ? std::vector<std::string>() : points.class_names());
}

}  // namespace hullproof::python
