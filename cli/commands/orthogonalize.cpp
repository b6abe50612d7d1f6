#include "hullproof/jobs/orthogonalize.hpp"

#include <fmt/format.h>

#include "data_options.hpp"
#include "distance_text.hpp"
#include "export_option.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/jobs/repair.hpp"
#include "network_text.hpp"

namespace hullproof::cli {
namespace {

void describe_repair(const Repair& repair, Answer& answer) {
  answer.fields["hidden_units"] = repair.network.hidden_units();
  for (const RepairedLayer& layer : repair.layers) {
    answer.fields["layers"].push_back({{"layer", layer.index + 1},
                                       {"added_units", layer.added},
                                       {"change", to_string(layer.change)}});
    answer.line(fmt::format(
        "layer {} has W W^T = I exactly, {}; its weights moved by at most {} in the Frobenius norm",
        layer.index + 1,
        layer.added == 0 ? "at the same width" : "with " + counted(layer.added, "new unit"),
        bound_text(Towards::above, layer.change)));
  }
}

struct OrthogonalizeCommand {
  std::string path;
  DataOptions data;
  std::optional<std::string> tolerance;
  std::vector<std::string> output_classes;
  ExportOption onnx;
  Run run;

  void declare(Command& command) {
    command.argument("CERT", path,
                     "A certificate with points and a network that classifies them; with --data or "
                     "--tolerance, any network");
    command.reads("CERT");
    data.declare_optional(command, "--data FILE", "The points that the network classifies");
    command.option(
        "--tolerance T", tolerance,
        "Only correct the layers whose |W W^T - I|^2 is at most T, and bound the change");
    command.exclusive("--data", "--tolerance");
    declare_output_classes(command, output_classes);
    onnx.declare(command);
    run.declare(command);
  }

  Exit repair(const Rational& most) {
    const RepairResult result = run(RepairJob{path, most, onnx.options()});
    Answer answer;
    describe_repair(result.repair, answer);
    return onnx.finish(run, result, true, result.onnx, nullptr, std::move(answer));
  }

  Exit operator()() {
    if (tolerance) return repair(require_number(*tolerance, "--tolerance"));
    const OrthogonalizeResult result =
        run(OrthogonalizeJob{path, data.optional_source(), onnx.options(), output_classes});
    Answer answer;
    answer.count(Counts(result.points));
    describe_cascade(result.points, result.cascade, answer);
    return onnx.finish(run, result, true, result.onnx, &result.points, std::move(answer));
  }
};

const Registration orthogonalize_command(
    "orthogonalize", "Make a separating cascade orthogonal and bidirectional (Lemma 12)",
    declare<OrthogonalizeCommand>);

}  // namespace
}  // namespace hullproof::cli
