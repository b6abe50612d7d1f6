#include <onnx/onnx_pb.h>

#include <catch2/catch.hpp>
#include <map>
#include <sstream>

#include "hullproof/certificate/rectifier_spelling.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/testing/comparison.hpp"

namespace hullproof {
namespace {

using Lengths = std::vector<std::int64_t>;

/// A float32 model from x to its last node's output.
class Model {
 public:
  explicit Model(const Lengths& shape) {
    proto_.add_opset_import()->set_version(15);
    onnx::ValueInfoProto& input = *proto_.mutable_graph()->add_input();
    input.set_name("x");
    auto& tensor = *input.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t length : shape)
      tensor.mutable_shape()->add_dim()->set_dim_value(length);
    proto_.mutable_graph()->add_output();
  }

  /// The values repeat until they fill the shape.
  Model& constant(const char* name, const Lengths& shape, const std::vector<float>& values) {
    onnx::TensorProto& tensor = *proto_.mutable_graph()->add_initializer();
    tensor.set_name(name);
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    std::size_t count = 1;
    for (const std::int64_t length : shape) {
      tensor.add_dims(length);
      count *= length;
    }
    for (std::size_t k = 0; k < count; ++k) tensor.add_float_data(values[k % values.size()]);
    return *this;
  }

  Model& node(const char* output, const char* type, const char* inputs,
              const std::map<std::string, Lengths>& lists = {}) {
    onnx::NodeProto& added = *proto_.mutable_graph()->add_node();
    added.set_op_type(type);
    added.add_output(output);
    std::istringstream names(inputs);
    for (std::string name; names >> name;) added.add_input(name);
    for (const auto& [name, values] : lists) {
      onnx::AttributeProto& attribute = *added.add_attribute();
      attribute.set_name(name);
      attribute.mutable_ints()->Add(values.begin(), values.end());
    }
    proto_.mutable_graph()->mutable_output(0)->set_name(output);
    return *this;
  }

  std::string bytes() const { return proto_.SerializeAsString(); }
  StoredGraph read() const { return read_onnx_graph(bytes(), ""); }

 private:
  onnx::ModelProto proto_;
};

void check_one_function(const StoredGraph& stored) {
  Vector input;
  for (int j = 0; j < static_cast<int>(stored.inputs()); ++j)
    input.push_back(fraction(j * 37 % 23 - 9, 7));
  CHECK(evaluate(stored.folded().graph, input) == evaluate(stored.graph(), input));
  CHECK(stored.graph().describes_floats());
}

TEST_CASE("a residual block folds into one node, and its convolutions keep their kernels") {
  const std::map<std::string, Lengths> same = {{"pads", {1, 1, 1, 1}}};
  const StoredGraph stored = Model({1, 2, 8, 8})
                                 .constant("w", {2, 2, 3, 3}, {1, -2, 0.5, 3, -1})
                                 .constant("c", {2}, {3, 2})
                                 .node("a", "Conv", "x w c", same)
                                 .node("first", "Relu", "a")
                                 .node("b", "Conv", "first w", same)
                                 .node("n", "BatchNormalization", "b c c c c")
                                 .node("s", "Add", "n x")
                                 .node("second", "Relu", "s")
                                 .read();
  check_one_function(stored);
  CHECK_THROWS(stored.network());
  CHECK(stored.input_shape == std::vector<std::size_t>{2, 8, 8});
  CHECK(stored.folded().graph.has_doubts());
  REQUIRE(stored.folded().graph.size() == 5);
  REQUIRE(stored.folded().graph[3].operands().size() == 2);
  CHECK(stored.folded().graph[3].operands()[0].map.weights().size() == 36);
  REQUIRE(stored.folded().layers.size() == 2);
  CHECK((stored.folded().layers[1].name == "second" && stored.folded().layers[1].node == 4));
  // The mean is the bias of the 18 products, and the shift or the input may start their sum.
  REQUIRE(stored.graph().size() == 7);
  for (const std::size_t node : {4, 5}) CHECK(stored.graph()[node].as<Affine>()->roundings > 18U);
}

TEST_CASE("a pool is one node, and one layer") {
  const StoredGraph stored = Model({1, 1, 3, 3})
                                 .constant("w", {1, 1}, {2})
                                 .node("pool", "MaxPool", "x", {{"kernel_shape", {3, 3}}})
                                 .node("y", "MatMul", "pool w")
                                 .read();
  CHECK(evaluate(stored.folded().graph, Vector{-5, -4, -9, -7, -6, -8, -3, -4, -2}) == Vector{-4});
  REQUIRE(stored.folded().layers.size() == 1);
  CHECK((stored.folded().layers[0].node == 1 && stored.folded().layers[0].is_pool));
  CHECK(stored.folded().graph[1].operation == Operation(Largest(0, Windows({9}, run_of_rows(9)))));
}

TEST_CASE("the spelling of format 2 has the same values, in rectifiers alone") {
  const char* operation = GENERATE("Max", "Min");
  const StoredGraph stored = Model({1, 1, 3, 3})
                                 .constant("w", {3, 3}, {2, -1, 0.5, 1})
                                 .node("turned", "MatMul", "x w")
                                 .node("twice", "Add", "x x")
                                 .node("one", operation, "x turned twice")
                                 .node("pool", "MaxPool", "one", {{"kernel_shape", {2, 2}}})
                                 .node("y", "ReduceMin", "pool", {{"axes", {3}}})
                                 .read();
  const Graph spelled = in_rectifiers(stored).graph();
  CHECK(std::ranges::none_of(spelled.nodes(), &Node::as<Largest>));
  const Vector input = {-5, 4, -9, 7, -6, 8, 3, -4, 2};
  CHECK(evaluate(spelled, input) == evaluate(stored.graph(), input));
}

TEST_CASE("a thin product is folded only for a chain") {
  Model model({1, 20});
  model.constant("down", {20, 2}, {1, 2, 3}).constant("up", {2, 20}, {1, -1, 2});
  model.node("thin", "MatMul", "x down")
      .node("wide", "MatMul", "thin up")
      .node("r", "Relu", "wide");
  const StoredGraph chain = model.read();
  check_one_function(chain);
  CHECK(chain.folded().graph == graph_of(chain.network()));
  CHECK(chain.folded().graph.size() == 3);
  const StoredGraph residual = model.node("y", "Add", "r x").read();
  check_one_function(residual);
  CHECK(residual.folded().graph[1].width == 2);
  CHECK_THROWS_WITH(residual.network(), Catch::Contains("needs a chain"));
}

TEST_CASE("what is written is read back, as a chain and as its graph") {
  const Network network{
      {{2, {dense_unit({1, -2}, 3), dense_unit({0.5, 0})}, Activation::bidirectional},
       {4, {dense_unit({1, 2, 3, 4}, -1)}, Activation::leaky, 0.25},
       {1, {dense_unit({2}), dense_unit({-2}, 1)}, Activation::linear}}};
  const StoredGraph stored =
      read_onnx_graph(onnx_bytes(network, Precision::float64, {"a", "b"}), "");
  CHECK(stored.network() == network);
  CHECK(stored.folded().graph == graph_of(network));
  CHECK(stored.class_names == std::vector<std::string>{"a", "b"});
  CHECK(stored.folded().layers.size() == 2);
  check_one_function(stored);
}

TEST_CASE("a program keeps the sizes of steps that cancel") {
  Model model({1, 1});
  model.constant("big", {}, {1e4}).node("t", "Add", "x big").node("y", "Sub", "t big");
  const StoredGraph stored = model.read();
  CHECK(stored.network().layers[0].units == std::vector{dense_unit({1})});
  const auto single = [](float value) { return Coordinates(std::vector<Vector>{Vector{value}}); };
  const auto bounds = bounded_outputs(stored.graph(), single(0.1F), Precision::float32);
  const auto passes = [&](float output) { return compared(bounds, single(output)).passed(); };
  CHECK(passes(0.1F + 1e4F - 1e4F) == true);
  CHECK(passes(0.2F) == false);
}

TEST_CASE("a weight that cancels in floats has no rounding bound") {
  Model model({1, 1});
  model.constant("one", {}, {1}).constant("three", {}, {3});
  model.node("third", "Div", "one three")
      .node("near", "Mul", "third three")
      .node("w", "Sub", "near one");
  CHECK_FALSE(model.node("y", "Mul", "x w").read().graph().describes_floats());
}

}  // namespace
}  // namespace hullproof
