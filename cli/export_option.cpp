#include "export_option.hpp"

#include <fmt/format.h>

#include "hullproof/formats/onnx_writer.hpp"
#include "hullproof/formats/output_file.hpp"
#include "hullproof/rounding/float_safety.hpp"

namespace hullproof::cli {
namespace {

void report_float_safety(const Rows& unsafe, const Points& points, const char* precision,
                         Answer& answer) {
  answer.fields["export"]["unsafe_points"] = unsafe.size();
  if (unsafe.empty()) {
    return answer.line(fmt::format(
        "a {} run classifies every point too: each winning gap exceeds the rounding bound",
        precision));
  }
  answer.line(
      fmt::format("a {} run may misclassify {} of the points, first the one on line {}: the "
                  "winning gap does not exceed the rounding bound",
                  precision, unsafe.size(), points.line(unsafe[0])));
}

}  // namespace

void ExportOption::declare(Command& command) {
  command.option("--export NET.onnx", path, "Write the network, with its exact weights, as ONNX");
  command.choice("--export-precision", precision, {"float32", "float64"},
                 "Default: float32 if it holds the weights and keeps the points' classes");
}

Exit ExportOption::write(const Network& network, const Points* points, Answer& answer) const {
  if (!path) return Exit::answered;
  const std::optional<PrecisionChoice> choice =
      precision ? choose_precision(network, points, {precision_named(*precision)})
                : choose_precision(network, points);
  if (!choice) {
    answer.fields["export"] = nullptr;
    warn(
        fmt::format("{} is not written: not every weight is a {}, and a rounded network would "
                    "not be the certified one",
                    *path, precision.value_or("float64")));
    return Exit::bad_input;
  }
  const bool classifies = choice->unsafe && points != nullptr;
  write_file(*path, onnx_bytes(network, choice->precision,
                               classifies ? points->class_names() : std::vector<std::string>()));
  const char* name = precision_name(choice->precision);
  answer.fields["export"] = {{"file", *path}, {"precision", name}};
  answer.line(fmt::format("{} holds the exact weights as {}", *path, name));
  if (classifies) report_float_safety(*choice->unsafe, *points, name, answer);
  return Exit::answered;
}

}  // namespace hullproof::cli
