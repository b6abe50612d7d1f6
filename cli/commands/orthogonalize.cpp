#include "cascade_text.hpp"
#include "export_option.hpp"
#include "hullproof/exact/wording.hpp"
#include "options.hpp"

namespace hullproof::cli {
namespace {

void describe_repair(const Document& answer, Text& text) {
  for (const Document layer : answer["layers"]) {
    const std::size_t added = layer["added_units"].count();
    text.line(
        "layer {} has W W^T = I exactly, {}; its weights moved by at most {} in the Frobenius norm",
        layer["layer"], added == 0 ? "at the same width" : "with " + counted(added, "new unit"),
        bound_text(Towards::above, layer["change"].number()));
  }
}

struct OrthogonalizeCommand {
  OrthogonalizeJob job;
  OptionalData data;
  std::optional<Rational> tolerance;
  ExportOption onnx;
  Run run;

  void declare(Command& command) {
    command
        .argument("CERT", job.network,
                  "A certificate with points and a network that classifies them; with --data or "
                  "--tolerance, any network")
        .reads();
    data.declare(command, "--data FILE", "The points that the network classifies");
    command
        .number("--tolerance T", tolerance,
                "Only correct the layers whose |W W^T - I|^2 is at most T, and bound the change")
        .excludes("--data");
    declare_output_classes(command, job.output_classes);
    onnx.declare(command);
    run.declare(command);
  }

  Exit operator()() {
    if (tolerance) return onnx.conclude(run, RepairJob{job.network, *tolerance}, describe_repair);
    job.data = data.source();
    return onnx.conclude(run, job, [](const Document& answer, Text& text) {
      text.counts(answer);
      describe_cascade(answer, text);
    });
  }
};

const Registration orthogonalize_command(
    "orthogonalize", "Make a separating cascade orthogonal and bidirectional (Lemma 12)",
    declare<OrthogonalizeCommand>);

}  // namespace
}  // namespace hullproof::cli
