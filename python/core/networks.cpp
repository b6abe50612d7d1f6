#include <fmt/format.h>

#include "hullproof/certificate/network_file.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/jobs/audit.hpp"
#include "hullproof/jobs/audit_expectations.hpp"
#include "hullproof/jobs/compare.hpp"
#include "hullproof/jobs/eval.hpp"
#include "hullproof/jobs/probe.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

using PlainLayer = std::tuple<Coordinates, Vector, std::string, Rational>;

std::vector<Vector> rows_of(const Coordinates& matrix) {
  std::vector<Vector> rows(matrix.size());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = matrix.point(row);
  return rows;
}

StoredGraph network_of(const std::vector<PlainLayer>& layers) {
  Network network;
  for (auto [weights, bias, activation, slope] : layers) {
    if (bias.empty()) bias.resize(weights.size());
    append_layer(network, dense_layer(rows_of(weights), bias, activation_named(activation), slope));
  }
  return stored_graph(std::move(network));
}

StoredGraph network_of_bytes(std::string_view bytes, const std::string& name,
                             const std::vector<std::string>& notices) {
  InputFile file(name, bytes);
  StoredGraph stored = read_graph(file, ".");
  stored.notices.insert(stored.notices.begin(), notices.begin(), notices.end());
  return stored;
}

std::vector<std::size_t> hidden_units(const StoredGraph& stored) {
  std::vector<std::size_t> widths;
  widths.reserve(stored.layers.size());
  for (const NamedLayer& layer : stored.layers) widths.push_back(stored.graph[layer.node].width);
  return widths;
}

py::list layers_of(const StoredGraph& stored) {
  py::list layers;
  for (const Layer& layer : stored.network().layers) {
    py::list weights;
    py::list bias;
    for (const Unit& unit : layer.units) {
      weights.append(dense_weights(unit, layer.inputs));
      bias.append(unit.bias);
    }
    layers.append(py::make_tuple(weights, bias, name_of(layer.activation), layer.slope));
  }
  return layers;
}

py::dict evaluate_stored(const HeldNetwork& stored, const PlainData& data, bool certify,
                         bool scores, const std::vector<std::string>& output_classes,
                         const Limits& limits) {
  EvalResult result =
      run(EvalJob{stored, source_of(data), certify, scores, output_classes}, limits);
  py::dict fields = certified_fields(result);
  fields["outputs"] = rows_of(result.outputs);
  fields["correct"] = result.correct;
  fields["within"] = result.within;
  if (result.matching) fields["matching"] = plain(result.inputs.points, *result.matching);
  return fields;
}

void export_onnx(const StoredGraph& stored, const std::string& path, const std::string& precision,
                 bool layers_alone) {
  if (!layers_alone && (stored.input_box || stored.gives != FileOutput::scores)) {
    throw InputError(fmt::format(
        "the export holds the layers alone, without {}; layers_alone=True asks for that",
        stored.input_box ? "the clipping of the inputs" : "the step after the scores"));
  }
  write_file(path, onnx_bytes(stored.network(), precision_named(precision), stored.class_names));
}

py::object plain_pair(const std::optional<InputPair>& pair) {
  return pair ? py::object(py::make_tuple(pair->first, pair->second, pair->ratio)) : py::none();
}

py::object plain_bounds(const std::optional<DistanceBounds>& bounds) {
  return bounds ? py::object(py::make_tuple(bounds->lower, bounds->upper)) : py::none();
}

void add_audit(const StoredGraph& /*stored*/, const Audit& audit, py::dict& fields) {
  py::list layers;
  for (const LayerAudit& layer : audit.layers) {
    layers.append(py::make_tuple(layer.orthogonal(), layer.injective(), layer.penalty,
                                 plain_bounds(layer.eigenvalues()), plain_pair(layer.collision)));
  }
  fields["layers"] = layers;
  fields["hidden_layers"] = audit.hidden_layers;
}

void add_audit(const StoredGraph& stored, const GraphAudit& audit, py::dict& fields) {
  py::list maps;
  for (const auto& [v, k] : weighted_operands(stored.graph, audit)) {
    const Node& node = stored.graph[v];
    const LinearMap& map = node.operands[k].map;
    maps.append(py::make_tuple(node.name, v, map.convolution().has_value(), map.columns(),
                               map.rows(), audit.nodes[v].norms[k].bound, audit.nodes[v].stretch));
  }
  fields["maps"] = maps;
}

py::dict audit_stored(const HeldNetwork& stored, const std::optional<PlainData>& data, bool scores,
                      const std::vector<std::string>& output_classes, const Limits& limits) {
  AuditJob job{.network = stored,
               .data = data ? std::optional(source_of(*data)) : std::nullopt,
               .scores = scores,
               .output_classes = output_classes};
  AuditResult result = run(job, limits);
  py::dict fields = certified_fields(result);
  job.expect_orthogonal = job.expect_injective = true;
  py::list decided;
  for (const auto& [name, outcome, detail] : expectations_of(job, result)) {
    decided.append(py::make_tuple(
        outcome == Outcome::undecided ? std::nullopt : std::optional(outcome == Outcome::met),
        detail));
  }
  fields["decided"] = decided;
  fields["of_scores"] = result.of_scores;
  fields["collision"] = plain_pair(result.collision);
  fields["steepest"] = plain_pair(result.steepest);
  fields["distance_squared"] = plain_bounds(result.hidden_distance);
  if (const std::optional<PointAudit>& found = result.on_points) {
    py::list depths;
    for (const std::vector<Finding>& findings : found->depths) {
      depths.append(plain(found->inputs.points, findings));
    }
    fields["separability"] = depths;
    fields["radii"] = found->radii;
    fields["correct"] = found->correct;
    if (found->matching) fields["matching"] = plain(found->inputs.points, *found->matching);
  }
  std::visit([&](const auto& audit) { add_audit(*result.network, audit, fields); }, result.audit);
  if (const auto& [lower, upper] = result.lipschitz; upper) {
    fields["lipschitz_squared"] = py::make_tuple(lower, *upper);
    fields["lipschitz"] = py::make_tuple(root_towards(Towards::below, lower, 12),
                                         root_towards(Towards::above, *upper, 12));
  }
  return fields;
}

py::dict compare_stored(const HeldNetwork& stored, const PlainData& inputs,
                        const Coordinates& outputs, const std::string& precision,
                        std::optional<bool> probabilities, const Limits& limits) {
  CompareResult result =
      run(CompareJob{stored, source_of(inputs), outputs, precision_named(precision), probabilities},
          limits);
  py::dict fields = certified_fields(result);
  const Comparison& comparison = result.comparison;
  const auto deviation = [](const Deviation& it) {
    return py::make_tuple(it.row, it.output, it.given, it.exact, it.bound);
  };
  py::list outside;
  py::list changed;
  for (const Deviation& it : comparison.outside) outside.append(deviation(it));
  for (const ChangedClass& it : comparison.changed) changed.append(it.row);
  fields["passed"] = comparison.passed();
  fields["tolerance"] = result.tolerance;
  fields["outside"] = outside;
  fields["changed_rows"] = changed;
  if (comparison.worst) fields["worst"] = deviation(*comparison.worst);
  return fields;
}

py::dict probe_stored(const HeldNetwork& stored, const PlainData& data, bool margin, bool errors,
                      const Limits& limits) {
  ProbeResult result = run(ProbeJob{stored, source_of(data), margin, {}, errors}, limits);
  py::dict fields = certified_fields(result);
  py::list layers;
  for (const ProbedLayer& layer : result.layers) {
    std::optional<DistanceBounds> ratios;
    if (layer.distortion)
      ratios = {layer.distortion->smallest.ratio, layer.distortion->largest.ratio};
    layers.append(py::make_tuple(layer.name, plain(result.points, layer.findings, layer.errors),
                                 plain_bounds(ratios)));
  }
  fields["layers"] = layers;
  return fields;
}

}  // namespace

void bind_networks(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<StoredGraph, HeldNetwork>(module, "Network")
      .def(py::init(&network_of))
      .def_static(
          "read", [](const std::string& path) { return read_graph(path); }, unlocked)
      .def_static("from_bytes", network_of_bytes, unlocked)
      .def(py::pickle(&state_of, [](const py::bytes& state) { return network_of_state(state); }))
      .def_readonly("notices", &StoredGraph::notices)
      .def("hidden_units", hidden_units)
      .def("layers", layers_of)
      .def("export", export_onnx, unlocked);
  module.def("evaluate", evaluate_stored);
  module.def("probe", probe_stored);
  module.def("audit", audit_stored);
  module.def("compare", compare_stored);
}

}  // namespace hullproof::python
