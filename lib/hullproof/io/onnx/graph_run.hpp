// Runs a model's nodes in order on inputs of given shapes, which are symbols.
#pragma once

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/onnx/plan.hpp"

namespace hullproof::tracing {

struct RunSetting {
  const GraphPlan& plan;
  std::int64_t opset;
  /// Where external data lies.
  std::filesystem::path folder;
  Spelling spelling;
};

/// It keeps a value only until its last use. Throws InputError.
class GraphRun {
 public:
  GraphRun(const RunSetting& setting, const std::vector<Shape>& shapes);

  Context context;
  /// As the plan lists them.
  std::vector<Tensor> results;
  /// The float types in which the nodes compute.
  std::set<int> types;
  /// With a first axis of length 1: whether each node, by its kind and its shapes alone, would
  /// treat further rows as it treats this one.
  bool keeps_rows_apart = true;

 private:
  const Tensor& value(const std::string& name);
  void run(const onnx::NodeProto& node);
  void run_operator(const onnx::NodeProto& node);
  /// The branch that its condition, a constant, chooses.
  void run_branch(const onnx::NodeProto& node);
  Tensor decoded(const onnx::TensorProto& stored);

  const GraphPlan& plan_;
  std::map<std::string, Tensor> values_;
  std::size_t stored_numbers_ = 0;
};

}  // namespace hullproof::tracing
