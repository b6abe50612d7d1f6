// An axis of the input is a batch if the model gives each of its rows what it gives that row alone.
// Only then is the network on one row the model's function.
#pragma once

#include "hullproof/io/onnx/graph_run.hpp"

namespace hullproof::tracing {

/// For a node that has given `result` with a first axis of length 1: whether its kind shows that it
/// would treat further rows alike and apart. False proves nothing.
bool works_row_by_row(const Operation& op, const Tensor& result);

/// `single` is the run on `shape`, whose `axis` has the length 1. The model takes `length` rows, or
/// any number without that.
bool is_batch(const RunSetting& setting, const GraphRun& single, Shape shape, std::size_t axis,
              std::optional<std::size_t> length);

/// The axes from the first up to the second, over which a Softmax or an ArgMax works. Throws
/// InputError.
std::pair<std::size_t, std::size_t> spanned_axes(const onnx::NodeProto& node, std::size_t rank,
                                                 std::int64_t opset);

}  // namespace hullproof::tracing
