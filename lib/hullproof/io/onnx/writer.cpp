#include "hullproof/io/networks/onnx_writer.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "hullproof/floats/float_safety.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

class GraphWriter {
 public:
  GraphWriter(onnx::GraphProto& graph, Precision precision)
      : graph_(graph), single_(precision == Precision::float32) {}

  std::size_t number_size() const { return single_ ? sizeof(float) : sizeof(double); }

  void describe(onnx::ValueInfoProto& value, const std::string& name, std::size_t width) const {
    value.set_name(name);
    onnx::TypeProto::Tensor& tensor = *value.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(type());
    tensor.mutable_shape()->add_dim()->set_dim_param("batch");
    tensor.mutable_shape()->add_dim()->set_dim_value(width);
  }

  /// Returns the name of the layer's output.
  std::string add_layer(const Layer& layer, const std::string& name, const std::string& input) {
    std::string& weights = add_zeros(name + ".weight", {layer.units.size(), layer.inputs});
    std::string& bias = add_zeros(name + ".bias", {layer.units.size()});
    for (std::size_t u = 0; u < layer.units.size(); ++u) {
      for (const Term& term : layer.units[u].terms) {
        store(weights, u * layer.inputs + term.input, term.weight);
      }
      store(bias, u, layer.units[u].bias);
    }
    set_integer(add_node("Gemm", name, {input, name + ".weight", name + ".bias"}), "transB", 1);
    if (layer.activation == Activation::bidirectional) {
      const std::string positive = latest();
      add_node("Neg", name, {positive});
      set_integer(add_node("Concat", name, {positive, latest()}), "axis", 1);
    }
    if (layer.activation == Activation::leaky) {
      onnx::AttributeProto& alpha = *add_node("LeakyRelu", name, {latest()}).add_attribute();
      alpha.set_name("alpha");
      alpha.set_type(onnx::AttributeProto::FLOAT);
      alpha.set_f(static_cast<float>(layer.slope.get_d()));
    } else if (layer.activation != Activation::linear) {
      add_node("Relu", name, {latest()});
    }
    return latest();
  }

  void add_ending(const std::string& type) { add_node(type, "ending", {latest()}); }

 private:
  int type() const { return single_ ? onnx::TensorProto::FLOAT : onnx::TensorProto::DOUBLE; }
  std::string latest() const { return graph_.node().rbegin()->output(0); }

  std::string& add_zeros(const std::string& name, std::initializer_list<std::size_t> shape) {
    onnx::TensorProto& tensor = *graph_.add_initializer();
    tensor.set_name(name);
    tensor.set_data_type(type());
    std::size_t bytes = number_size();
    for (const std::size_t length : shape) {
      tensor.add_dims(length);
      bytes *= length;
    }
    return tensor.mutable_raw_data()->assign(bytes, '\0');
  }

  void store(std::string& bytes, std::size_t position, const Rational& value) const {
    const double wide = value.get_d();
    const auto narrow = static_cast<float>(wide);
    std::memcpy(&bytes[position * number_size()],
                single_ ? static_cast<const void*>(&narrow) : &wide, number_size());
  }

  onnx::NodeProto& add_node(const std::string& type, const std::string& layer,
                            const std::vector<std::string>& inputs) {
    onnx::NodeProto& node = *graph_.add_node();
    node.set_op_type(type);
    node.set_name(layer + '.' + type);
    for (const std::string& input : inputs) node.add_input(input);
    node.add_output(node.name() + ".output");
    return node;
  }

  static void set_integer(onnx::NodeProto& node, const char* name, std::int64_t value) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    attribute.set_type(onnx::AttributeProto::INT);
    attribute.set_i(value);
  }

  onnx::GraphProto& graph_;
  bool single_;
};

}  // namespace

std::string onnx_bytes(const Network& network, Precision precision,
                       const std::vector<std::string>& class_names, const std::string& ending) {
  if (!is_representable(network, precision)) {
    throw InputError(fmt::format("not every weight is a {}", precision_name(precision)));
  }
  onnx::ModelProto model;
  model.set_ir_version(7);
  model.add_opset_import()->set_version(13);
  model.set_producer_name("hullproof");
  model.set_producer_version(HULLPROOF_VERSION);
  if (!class_names.empty()) {
    onnx::StringStringEntryProto& entry = *model.add_metadata_props();
    entry.set_key(onnx_classes_key);
    entry.set_value(nlohmann::json(class_names).dump());
  }
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name("network");
  GraphWriter writer(graph, precision);
  std::size_t numbers = 0;
  for (const Layer& layer : network.layers) numbers += layer.units.size() * (layer.inputs + 1);
  if (numbers * writer.number_size() > 2'000'000'000) {
    throw InputError(fmt::format("{} weights are past the 2 GB of an ONNX file", numbers));
  }
  std::string value = "input";
  writer.describe(*graph.add_input(), value, network.inputs());
  for (std::size_t k = 0; k < network.layers.size(); ++k) {
    value = writer.add_layer(network.layers[k], fmt::format("layer{}", k + 1), value);
  }
  if (!ending.empty()) writer.add_ending(ending);
  graph.mutable_node()->rbegin()->set_output(0, "output");
  writer.describe(*graph.add_output(), "output", network.outputs());
  return model.SerializeAsString();
}

}  // namespace hullproof
