#include <fmt/format.h>

#include "bindings.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/run/input_error.hpp"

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
  return stored_graph(network);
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
  const auto& [graph, layers] = stored.folded();
  widths.reserve(layers.size());
  for (const NamedLayer& layer : layers) widths.push_back(graph[layer.node].width);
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

void export_onnx(const StoredGraph& stored, const std::string& path, const std::string& precision,
                 bool layers_alone) {
  if (!layers_alone && (stored.input_box || stored.gives != FileOutput::scores)) {
    throw InputError(fmt::format(
        "the export holds the layers alone, without {}; layers_alone=True asks for that",
        stored.input_box ? "the clipping of the inputs" : "the step after the scores"));
  }
  write_file(path, onnx_bytes(stored.network(), precision_named(precision), stored.class_names));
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
      .def("has_rounding_bound",
           [](const StoredGraph& own) { return own.spells_runs && !own.graph().is_enclosed(); })
      .def("gives_label", [](const StoredGraph& own) { return own.gives == FileOutput::label; })
      .def("hidden_units", hidden_units)
      .def("layers", layers_of)
      .def("export", export_onnx, unlocked);
}

}  // namespace hullproof::python
