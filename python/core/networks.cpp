#include "hullproof/audit/comparison.hpp"
#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/formats/onnx_writer.hpp"
#include "hullproof/formats/output_file.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/run/input_error.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

using PlainLayer = std::tuple<Coordinates, Vector, std::string, Rational>;

std::vector<Vector> rows_of(const Coordinates& matrix) {
  std::vector<Vector> rows(matrix.size());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = matrix.point(row);
  return rows;
}

StoredNetwork network_of(const std::vector<PlainLayer>& layers) {
  StoredNetwork stored;
  for (auto [weights, bias, activation, slope] : layers) {
    if (bias.empty()) bias.resize(weights.size());
    append_layer(stored.network,
                 dense_layer(rows_of(weights), bias, activation_named(activation), slope));
  }
  return stored;
}

py::list layers_of(const StoredNetwork& stored) {
  py::list layers;
  for (const Layer& layer : stored.network.layers) {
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

Coordinates received(const StoredNetwork& stored, const Coordinates& inputs) {
  const bool fits = inputs.dimensions() == stored.network.inputs();
  return stored.input_box && fits ? stored.input_box->clip(inputs) : inputs;
}

std::vector<Vector> outputs_of(const StoredNetwork& stored, const Coordinates& inputs) {
  return rows_of(evaluate(stored.network, received(stored, inputs)));
}

void export_onnx(const StoredNetwork& stored, const std::string& path,
                 const std::string& precision) {
  write_file(path, onnx_bytes(stored.network, precision_named(precision), stored.class_names));
}

py::object plain(const std::optional<InputPair>& pair) {
  return pair ? py::object(py::make_tuple(pair->first, pair->second, pair->ratio)) : py::none();
}

py::object plain(const std::optional<DistanceBounds>& bounds) {
  return bounds ? py::object(py::make_tuple(bounds->lower, bounds->upper)) : py::none();
}

py::dict audit_stored(const StoredNetwork& stored, const Limits& limits) {
  Audit audit;
  py::dict fields = run_certified(limits, [&](const Budget& budget) {
    audit = audit_network(stored.network, stored.input_box, budget);
    return certify(stored.network, audit);
  });
  py::list layers;
  for (const LayerAudit& layer : audit.layers) {
    layers.append(py::make_tuple(layer.orthogonal(), layer.injective(), layer.penalty,
                                 plain(layer.eigenvalues()), plain(layer.collision)));
  }
  fields["layers"] = layers;
  fields["hidden_layers"] = audit.hidden_layers;
  fields["steepest"] = plain(audit.steepest);
  fields["distance_squared"] = plain(audit.distance(audit.hidden_layers));
  if (const std::optional<Rational> upper = audit.lipschitz_squared_upper()) {
    const Rational lower = audit.lipschitz_squared_lower();
    fields["lipschitz_squared"] = py::make_tuple(lower, *upper);
    fields["lipschitz"] = py::make_tuple(root_towards(Towards::below, lower, 12),
                                         root_towards(Towards::above, *upper, 12));
  }
  return fields;
}

py::dict compare_stored(const StoredNetwork& stored, const Coordinates& inputs,
                        const Coordinates& outputs, const std::string& precision,
                        const Limits& limits) {
  Comparison comparison;
  py::dict fields = run_certified(limits, [&](const Budget& budget) {
    const Points points(received(stored, inputs), std::vector<std::uint32_t>(inputs.size()),
                        {"input"});
    comparison = compare_outputs(stored.program ? *stored.program : plain_program(stored.network),
                                 points.coordinates(), outputs, precision_named(precision), budget);
    return certify_values(stored.network, points, evaluate(stored.network, points.coordinates()));
  });
  const auto deviation = [](const Deviation& it) {
    return py::make_tuple(it.row, it.output, it.given, it.exact, it.bound);
  };
  py::list outside;
  py::list changed;
  for (const Deviation& it : comparison.outside) outside.append(deviation(it));
  for (const ChangedClass& it : comparison.changed) changed.append(it.row);
  fields["passed"] = comparison.passed();
  fields["outside"] = outside;
  fields["changed_rows"] = changed;
  if (comparison.worst) fields["worst"] = deviation(*comparison.worst);
  return fields;
}

}  // namespace

void bind_networks(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<StoredNetwork>(module, "Network")
      .def(py::init(&network_of))
      .def_static(
          "read", [](const std::string& path) { return read_network(path, Reading::with_program); },
          unlocked)
      .def_readonly("notices", &StoredNetwork::notices)
      .def("hidden_units",
           [](const StoredNetwork& stored) { return stored.network.hidden_units(); })
      .def("layers", layers_of)
      .def("evaluate", outputs_of, unlocked)
      .def("export", export_onnx, unlocked);
  module.def("audit", audit_stored);
  module.def("compare", compare_stored);
}

}  // namespace hullproof::python
