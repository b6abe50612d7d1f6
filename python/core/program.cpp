// A network that Python puts together node by node, and any network as a pickle.
#include "bindings.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/exact/json_values.hpp"
#include "hullproof/floats/fusion.hpp"

namespace hullproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedLayer, name, node)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NonlinearStep, name, source, output, slope, first)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileTensor, name, type, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileTensors, input, output, outputs, types, narrowings)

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

  std::size_t quotient(std::size_t source, const Vector& divisors, const std::string& name) {
    Integer denominator = 1;
    for (const Rational& divisor : divisors) denominator = lcm(denominator, divisor.get_num());
    SparseRows rows;
    for (std::size_t j = 0; j < divisors.size(); ++j) {
      rows.add(j, denominator / divisors[j].get_num() * divisors[j].get_den());
      rows.end_row();
    }
    return graph.add({.kind = Node::Kind::affine,
                      .width = divisors.size(),
                      .operands = {{source, {std::move(rows), divisors.size(), denominator}}},
                      .bias = Vector(divisors.size()),
                      .roundings = plain_roundings,
                      .name = name,
                      .formula = Node::Formula::rounded_once});
  }

  /// Each node stays as it is, so the network is no chain.
  StoredGraph unfolded(std::size_t output) const {
    const SteppedGraph read = without_unread_nodes({graph, steps}, output);
    StoredGraph stored = stored_graph(read.graph);
    stored.program = with_fusion(read);
    stored.steps = read.steps;
    for (std::size_t k = 0; k < read.steps.size(); ++k) stored.layers[k].name = read.steps[k].name;
    return stored;
  }

  StoredGraph network(std::size_t output, std::vector<std::string> class_names, bool fold) const {
    StoredGraph stored = fold ? stored_graph(graph, output, steps) : unfolded(output);
    stored.class_names = std::move(class_names);
    return stored;
  }
};

StoredGraph with_ending(StoredGraph stored, LastActivation last) {
  stored.last_activation = last;
  return stored;
}

Json named_graph(const Graph& graph) {
  Json fields = {{"graph", encode_graph(graph)}};
  for (const Node& node : graph.nodes()) {
    fields["names"].push_back(node.name);
    fields["formulas"].push_back(node.formula);
  }
  return fields;
}

Graph named_graph(const Json& fields) {
  const Graph plain = decode_graph(Certificate(fields));
  Graph graph(plain.inputs());
  for (std::size_t v = 1; v < plain.size(); ++v) {
    Node node = plain[v];
    fields.at("names").at(v).get_to(node.name);
    fields.at("formulas").at(v).get_to(node.formula);
    graph.add(std::move(node));
  }
  return graph;
}

auto plain_members(auto& stored) {
  return std::tie(stored.layers, stored.class_names, stored.input_box, stored.notices,
                  stored.input_shape, stored.last_activation, stored.gives_one_probability,
                  stored.gives, stored.tensors, stored.steps);
}

}  // namespace

py::bytes state_of(const StoredGraph& stored) {
  Json state = {{"folded", named_graph(stored.graph)}, {"program", named_graph(stored.program)}};
  std::apply([&](const auto&... member) { state["members"] = Json::array({member...}); },
             plain_members(stored));
  if (stored.chain) state["network"] = encode_network(*stored.chain);
  return message_of(state);
}

StoredGraph network_of_state(const std::string& bytes) {
  const Json state = Json::from_cbor(bytes);
  StoredGraph stored{named_graph(state.at("folded")), named_graph(state.at("program"))};
  std::size_t k = 0;
  std::apply([&](auto&... member) { (state.at("members").at(k++).get_to(member), ...); },
             plain_members(stored));
  if (state.contains("network")) stored.chain = decode_network(Certificate(state));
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
      .def("quotient", &Program::quotient)
      .def("network", &Program::network);
  module.def("with_ending", with_ending);
}

}  // namespace python
}  // namespace hullproof
