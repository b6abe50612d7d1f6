#include "export_option.hpp"

#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "options.hpp"
#include "progress.hpp"

namespace hullproof::cli {
namespace {

void describe_export(const Document& answer, Text& text) {
  const Document file = answer["export"];
  if (!file) return;
  text.uncertified("{} holds the exact weights as {}", printable(file["file"].text()),
                   file["precision"]);
  const Document unsafe = answer["exported"]["unsafe"];
  if (unsafe.size() > 0) {
    text.line(
        "a {} run may misclassify {} of the points, first the one on line {}: the winning gap does "
        "not exceed the rounding bound{}",
        file["precision"], unsafe.size(), unsafe[0],
        answer["exported"]["is_whole"] ? "" : ", or the time ran out");
  } else if (unsafe) {
    text.line("a {} run classifies every point too: each winning gap exceeds the rounding bound",
              file["precision"]);
  }
}

}  // namespace

void ExportOption::declare(Command& command) {
  command.option("--export NET.onnx", path_, "Write the network, with its exact weights, as ONNX")
      .writes();
  declare_precision(command, "--export-precision", options_.precision,
                    "Default: float32 if it holds the weights and keeps the points' classes");
}

Exit ExportOption::finish(const Run& run, const Certified& result,
                          const std::optional<Exported>& onnx, Fields answer,
                          const Describe& describe) const {
  if (!path_) return run.finish(result, std::move(answer), describe);
  run.start_writing();
  const Document given = answer;
  const bool has_network = static_cast<bool>(given["hidden_units"]);
  if (has_network) answer["export"] = nullptr;
  if (!has_network) {
    warn("there is no network, so " + *path_ + " is not written");
  } else if (!onnx) {
    warn(
        fmt::format("{} is not written: not every weight is a {}, and a rounded network would "
                    "not be the certified one",
                    *path_, precision_name(options_.precision.value_or(Precision::float64))));
  } else if (write_output(*path_, onnx->bytes)) {
    Fields file = {{"file", path_}, {"precision", given["exported"]["precision"]}};
    if (const Document unsafe = given["exported"]["unsafe"]) file["unsafe_points"] = unsafe.size();
    answer["export"] = file;
    mark_uncertified(answer, "export");
  }
  const Exit status = run.finish(result, std::move(answer), [&](const Document& all, Text& text) {
    describe(all, text);
    describe_export(all, text);
  });
  return has_network && !onnx ? Exit::bad_input : status;
}

}  // namespace hullproof::cli
