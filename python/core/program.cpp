// A network that Python puts together node by node, and any network as a pickle.
#include <fmt/format.h>

#include "bindings.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/exact/json_values.hpp"

namespace hullproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NonlinearStep, name, source, output, slope, first, is_layer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileTensor, name, type, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileTensors, inputs, outputs, given, batch, types, narrowings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelReading, values, rows, for_floats, ulps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileFacts, class_names, input_box, notices, input_shape,
                                   last_activation, gives, gives_one_probability, tensors,
                                   approximate_step, spells_runs, reading)

namespace python {
namespace {

LinearMap map_of(const Coordinates& matrix) {
  SparseRows rows;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    IntegerVector row = matrix.numerators(i);
    for (std::size_t j = 0; j < row.size(); ++j) rows.add(j, std::move(row[j]));
    rows.end_row();
  }
  return {std::move(rows), matrix.dimensions(), matrix.denominator()};
}

struct Program {
  Graph graph;
  std::vector<NonlinearStep> steps = {};
  std::optional<std::string> first_curve = {};

  std::size_t affine(const std::vector<std::pair<std::size_t, Coordinates>>& terms, Vector bias,
                     bool rounds, const std::string& name) {
    std::vector<Operand> operands;
    operands.reserve(terms.size());
    for (const auto& [node, matrix] : terms) operands.push_back({node, map_of(matrix)});
    return graph.add_affine(std::move(operands), std::move(bias), rounds ? plain_roundings : 0,
                            name);
  }

  std::size_t rectifier(std::size_t source, const std::string& name) {
    steps.push_back({name, source, graph.add_rectifier(source, name), Rational(0)});
    return graph.last();
  }

  std::size_t curve(std::size_t source, const std::string& function, const std::string& name) {
    steps.push_back({name, source, graph.add({Curve(source, function), name}), std::nullopt});
    if (!first_curve) first_curve = fmt::format("the {} of {}", function, name);
    return graph.last();
  }

  /// 1 above 0, and else 0.
  std::size_t step(std::size_t source, const std::string& name) {
    const std::size_t node = graph.add({Staircase(source, Staircase::Function::step), name});
    steps.push_back({name, source, node, std::nullopt, node, false});
    return node;
  }

  std::size_t quotient(std::size_t source, const Vector& divisors, const std::string& name) {
    Integer denominator = 1;
    for (const Rational& divisor : divisors) denominator = lcm(denominator, divisor.get_num());
    SparseRows rows;
    for (std::size_t j = 0; j < divisors.size(); ++j) {
      rows.add(j, denominator / divisors[j].get_num() * divisors[j].get_den());
      rows.end_row();
    }
    return graph.add({Affine{{{source, {std::move(rows), divisors.size(), denominator}}},
                             Vector(divisors.size()),
                             plain_roundings,
                             Affine::Formula::rounded_once},
                      name});
  }

  StoredGraph network(std::size_t output, std::vector<std::string> class_names, bool fold) const {
    StoredGraph stored = stored_graph({graph, steps}, output, fold);
    stored.class_names = std::move(class_names);
    stored.approximate_step = first_curve;
    stored.spells_runs = !first_curve;
    return stored;
  }
};

StoredGraph with_ending(StoredGraph stored, LastActivation last) {
  stored.last_activation = last;
  return stored;
}

}  // namespace

py::bytes state_of(const StoredGraph& stored) {
  Json state = {{"graph", encode_graph(stored.graph())},
                {"steps", stored.stepped().steps},
                {"folds", stored.folds()},
                {"facts", static_cast<const FileFacts&>(stored)}};
  for (const Node& node : stored.graph().nodes()) {
    const auto* sum = node.as<Affine>();
    state["names"].push_back(node.name);
    state["formulas"].push_back(sum != nullptr ? Json(sum->formula) : Json());
  }
  if (const auto& file = stored.file)
    state["file"] = {Json::binary({file->bytes.begin(), file->bytes.end()}), file->path,
                     file->folder};
  return message_of(state);
}

StoredGraph network_of_state(const std::string& bytes) {
  const Json state = Json::from_cbor(bytes);
  const Graph plain = decode_graph(Certificate(state));
  SteppedGraph stepped{Graph(plain.inputs()), state.at("steps")};
  for (std::size_t v = 1; v < plain.size(); ++v) {
    Node node = plain[v];
    state.at("names").at(v).get_to(node.name);
    if (auto* sum = std::get_if<Affine>(&node.operation))
      state.at("formulas").at(v).get_to(sum->formula);
    stepped.graph.add(std::move(node));
  }
  StoredGraph stored(std::move(stepped), state.at("folds"), state.at("facts"));
  if (const auto file = state.find("file"); file != state.end()) {
    const Json::binary_t& contents = file->at(0).get_binary();
    stored.file = std::make_shared<const ModelFile>(
        ModelFile{{contents.begin(), contents.end()}, file->at(1), file->at(2)});
  }
  return stored;
}

void bind_program(py::module_& module) {
  py::enum_<LastActivation>(module, "LastActivation")
      .value("none", LastActivation::none)
      .value("softmax", LastActivation::softmax)
      .value("sigmoid", LastActivation::sigmoid)
      .value("binary_sigmoid", LastActivation::binary_sigmoid)
      .value("normalised_sigmoids", LastActivation::normalised_sigmoids);
  py::class_<Program>(module, "Program")
      .def(py::init([](std::size_t inputs) { return Program{Graph(inputs)}; }))
      .def("width", [](const Program& own, std::size_t v) { return own.graph.nodes().at(v).width; })
      .def("affine", &Program::affine)
      .def("rectifier", &Program::rectifier)
      .def("curve", &Program::curve)
      .def("step", &Program::step)
      .def("quotient", &Program::quotient)
      .def("network", &Program::network);
  module.def("with_ending", with_ending);
}

}  // namespace python
}  // namespace hullproof
