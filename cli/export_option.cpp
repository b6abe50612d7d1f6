#include "export_option.hpp"

#include <fmt/format.h>

#include "files.hpp"
#include "hullproof/io/names.hpp"

namespace hullproof::cli {
namespace {

std::string safety_words(const Rows& unsafe, bool is_whole, const Points& points,
                         const char* precision) {
  if (unsafe.empty()) {
    return fmt::format(
        "a {} run classifies every point too: each winning gap exceeds the rounding bound",
        precision);
  }
  return fmt::format(
      "a {} run may misclassify {} of the points, first the one on line {}: the "
      "winning gap does not exceed the rounding bound{}",
      precision, unsafe.size(), points.line(unsafe[0]), is_whole ? "" : ", or the time ran out");
}

}  // namespace

void ExportOption::declare(Command& command) {
  command.option("--export NET.onnx", path_, "Write the network, with its exact weights, as ONNX");
  command.writes("--export");
  command.choice("--export-precision", precision_, {"float32", "float64"},
                 "Default: float32 if it holds the weights and keeps the points' classes");
}

std::optional<ExportOptions> ExportOption::options() const {
  if (!path_) return std::nullopt;
  return precision_ ? ExportOptions{precision_named(*precision_)} : ExportOptions{};
}

Exit ExportOption::finish(const Run& run, const Certified& result, bool has_network,
                          const std::optional<Exported>& onnx, const Points* points,
                          Answer answer) const {
  if (path_) run.start_writing();
  if (path_ && onnx && !write_output(*path_, onnx->bytes)) {
    answer.fields["export"] = nullptr;
  } else if (path_ && onnx) {
    const char* name = precision_name(onnx->precision);
    answer.fields["export"] = {{"file", *path_}, {"precision", name}};
    answer.uncertified("export",
                       fmt::format("{} holds the exact weights as {}", printable(*path_), name));
    if (onnx->unsafe && points != nullptr) {
      answer.fields["export"]["unsafe_points"] = onnx->unsafe->size();
      answer.line(safety_words(*onnx->unsafe, onnx->is_whole, *points, name));
    }
  } else if (path_ && has_network) {
    answer.fields["export"] = nullptr;
    warn(
        fmt::format("{} is not written: not every weight is a {}, and a rounded network would "
                    "not be the certified one",
                    *path_, precision_.value_or("float64")));
    run.finish(result, std::move(answer));
    return Exit::bad_input;
  } else if (path_) {
    warn("there is no network, so " + *path_ + " is not written");
  }
  return run.finish(result, std::move(answer));
}

}  // namespace hullproof::cli
