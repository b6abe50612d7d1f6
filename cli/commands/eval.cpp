#include "hullproof/jobs/eval.hpp"

#include <fmt/format.h>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/audit/point_audit.hpp"
#include "network_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct EvalCommand {
  std::string network;
  DataOptions data;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare(command);
    run.declare(command);
  }

  Exit operator()() {
    const EvalResult result = run(EvalJob{network, data.source()});
    const Points& points = result.inputs.points;
    const std::vector<std::string>& classes = result.network->class_names;
    const std::vector<std::string> names = output_names(*result.network);
    Answer answer;
    answer.count(Counts(result.inputs));
    for (std::size_t row = 0; row < points.size(); ++row) {
      const Vector values = result.outputs.point(row);
      if (run.json()) {
        answer.fields["outputs"].push_back(exact_list(values));
      } else {
        answer.line(fmt::format("line {}: {}{}", points.line(row),
                                values_text(values, values.size()),
                                classes.empty() ? "" : " -> " + names[winner(values)]));
      }
    }
    if (!classes.empty()) answer.fields["output_classes"] = classes;
    describe_accuracy(result.correct, points.size(), answer);
    return run.finish(result, std::move(answer));
  }
};

const Registration eval_command("eval", "Give a network's exact outputs", declare<EvalCommand>);

}  // namespace
}  // namespace hullproof::cli
