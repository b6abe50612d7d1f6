#pragma once

#include <functional>
#include <string>

namespace hullproof {

/// Told the path of each file that another file refers to, such as ONNX external data, before it is
/// read. A program sets this once, if it must not write over its inputs; it may throw InputError.
inline std::function<void(const std::string&)> on_side_file;

}  // namespace hullproof
