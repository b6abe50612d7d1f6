#include "hullproof/jobs/orthogonalize.hpp"

#include "data_options.hpp"
#include "distance_text.hpp"
#include "export_option.hpp"

namespace hullproof::cli {
namespace {

struct OrthogonalizeCommand {
  std::string path;
  DataOptions data;
  ExportOption onnx;
  Run run;

  void declare(Command& command) {
    command.argument(
        "CERT", path,
        "A certificate with points and a network that classifies them; with --data, any network");
    command.reads("CERT");
    data.declare_optional(command, "--data FILE", "The points that the network classifies");
    onnx.declare(command);
    run.declare(command);
  }

  Exit operator()() {
    const OrthogonalizeResult result =
        run(OrthogonalizeJob{path, data.optional_source(), onnx.options()});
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
