// An axis of the input is a batch if the model gives each of its rows what it gives that row alone.
// Only then is the network on one row the model's function.
#pragma once

#include "hullproof/io/onnx/graph_run.hpp"

namespace hullproof::tracing {

/// For a node that has given `result` with a first axis of length 1: whether its kind shows that it
/// would treat further rows alike and apart. False proves nothing.
bool works_row_by_row(const Operation& op, const Tensor& result);

/// The shapes of a model's inputs, and the axis of each that may be the batch.
struct InputShapes {
  std::vector<Shape> shapes;
  std::vector<std::optional<std::size_t>> axes;

  std::vector<Shape> with_rows(std::size_t rows) const;
};

/// `single` is the run on one row. The model takes `length` rows, or any number without that.
bool is_batch(const RunSetting& setting, const GraphRun& single, const InputShapes& inputs,
              std::optional<std::size_t> length);

}  // namespace hullproof::tracing
