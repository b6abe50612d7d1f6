#include "hullproof/io/onnx/subgraphs.hpp"

#include <fmt/format.h>
#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx_pb.h>

#include <map>
#include <set>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

using NodeList = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

/// Fields that are newer than some releases of ONNX's library, by their numbers.
constexpr int node_overload_field = 8;
constexpr int function_defaults_field = 11;
constexpr int function_overload_field = 13;

/// The contents of a field that holds strings or messages, whether the library knows it or not.
std::vector<std::string> field_contents(const google::protobuf::Message& message, int number) {
  google::protobuf::UnknownFieldSet fields;
  fields.ParseFromString(message.SerializeAsString());
  std::vector<std::string> contents;
  for (int k = 0; k < fields.field_count(); ++k) {
    const google::protobuf::UnknownField& field = fields.field(k);
    if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      contents.emplace_back(field.length_delimited());
  }
  return contents;
}

/// One call of a function. It gives the function's values and attributes their meaning outside it.
class Call {
 public:
  Call(const onnx::NodeProto& caller, const onnx::FunctionProto& function, std::size_t number)
      : name_(caller.name().empty() ? caller.op_type() : caller.name()),
        prefix_(fmt::format("{}#{}/", name_, number)) {
    for (int k = 0; k < function.input_size(); ++k)
      values_[function.input(k)] = k < caller.input_size() ? caller.input(k) : "";
    for (const std::string& bytes : field_contents(function, function_defaults_field)) {
      onnx::AttributeProto entry;
      if (entry.ParseFromString(bytes)) attributes_[entry.name()] = entry;
    }
    for (const onnx::AttributeProto& entry : caller.attribute()) attributes_[entry.name()] = entry;
  }

  std::string value(const std::string& inner) const {
    const auto given = values_.find(inner);
    return given != values_.end() ? given->second : inner.empty() ? "" : prefix_ + inner;
  }

  void place(onnx::NodeProto& node) const {
    node.set_name(fmt::format("{}/{}", name_, node.name().empty() ? node.op_type() : node.name()));
    for (std::string& name : *node.mutable_input()) name = value(name);
    for (std::string& name : *node.mutable_output()) name = value(name);
    google::protobuf::RepeatedPtrField<onnx::AttributeProto> own;
    own.Swap(node.mutable_attribute());
    for (onnx::AttributeProto& entry : own) {
      if (entry.ref_attr_name().empty()) {
        if (entry.has_g()) place(*entry.mutable_g());
        *node.add_attribute() = std::move(entry);
      } else if (const auto given = attributes_.find(entry.ref_attr_name());
                 given != attributes_.end()) {
        (*node.add_attribute() = given->second).set_name(entry.name());
      }
    }
  }

 private:
  void place(onnx::GraphProto& graph) const {
    for (onnx::NodeProto& node : *graph.mutable_node()) place(node);
    for (onnx::TensorProto& tensor : *graph.mutable_initializer())
      tensor.set_name(value(tensor.name()));
    for (onnx::ValueInfoProto& output : *graph.mutable_output())
      output.set_name(value(output.name()));
  }

  std::string name_;
  std::string prefix_;
  std::map<std::string, std::string> values_;
  std::map<std::string, onnx::AttributeProto> attributes_;
};

class Inliner {
 public:
  explicit Inliner(const onnx::ModelProto& model) : model_(model) {}

  void expand(NodeList& nodes, int depth) {
    NodeList given;
    given.Swap(&nodes);
    for (onnx::NodeProto& node : given) add(std::move(node), nodes, depth);
  }

 private:
  const onnx::FunctionProto* called_by(const onnx::NodeProto& node) const {
    for (const onnx::FunctionProto& function : model_.functions()) {
      if (function.name() == node.op_type() && function.domain() == node.domain() &&
          field_contents(function, function_overload_field) ==
              field_contents(node, node_overload_field)) {
        return &function;
      }
    }
    return nullptr;
  }

  void add(onnx::NodeProto node, NodeList& nodes, int depth) {
    constexpr int max_depth = 32;
    constexpr std::size_t max_bytes = std::size_t{1} << 27;
    const onnx::FunctionProto* function = called_by(node);
    if (function == nullptr) {
      for (onnx::AttributeProto& entry : *node.mutable_attribute()) {
        if (entry.has_g()) expand(*entry.mutable_g()->mutable_node(), depth);
      }
      *nodes.Add() = std::move(node);
      return;
    }
    if (node.input_size() > function->input_size() || node.output_size() > function->output_size())
      throw InputError(describe_node(node) + " does not fit its function");
    const Call call(node, *function, ++calls_);
    for (onnx::NodeProto inner : function->node()) {
      call.place(inner);
      if (depth == max_depth || (bytes_ += inner.ByteSizeLong() + sizeof inner) > max_bytes)
        throw InputError(describe_node(node) +
                         ": the functions are past the limit on their depth or size");
      add(std::move(inner), nodes, depth + 1);
    }
    for (int k = 0; k < node.output_size(); ++k) {
      onnx::NodeProto& result = *nodes.Add();
      result.set_op_type("Identity");
      result.add_input(call.value(function->output(k)));
      result.add_output(node.output(k));
    }
  }

  const onnx::ModelProto& model_;
  std::size_t calls_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

bool is_conditional(const onnx::NodeProto& node) {
  return node.op_type() == "If" && (node.domain().empty() || node.domain() == "ai.onnx");
}

std::vector<std::string> values_read_by(const onnx::NodeProto& node) {
  std::vector<std::string> names(node.input().begin(), node.input().end());
  for (const onnx::AttributeProto& entry : node.attribute()) {
    std::set<std::string> own;
    const auto read = [&](const std::string& name) {
      if (own.insert(name).second) names.push_back(name);
    };
    for (const onnx::TensorProto& tensor : entry.g().initializer()) own.insert(tensor.name());
    for (const onnx::NodeProto& inner : entry.g().node()) {
      for (const std::string& name : values_read_by(inner)) read(name);
      own.insert(inner.output().begin(), inner.output().end());
    }
    for (const onnx::ValueInfoProto& output : entry.g().output()) read(output.name());
  }
  return names;
}

void inline_functions(onnx::ModelProto& model) {
  if (model.functions_size() > 0) Inliner(model).expand(*model.mutable_graph()->mutable_node(), 0);
}

}  // namespace hullproof::tracing
