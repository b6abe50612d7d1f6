#include "hullproof/jobs/eval.hpp"

#include <fmt/format.h>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "network_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct EvalCommand {
  std::string network;
  DataOptions data;
  bool scores = false;
  std::vector<std::string> output_classes;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare(command);
    declare_scores(command, scores);
    declare_output_classes(command, output_classes);
    run.declare(command);
  }

  void say_what_they_are(const EvalResult& result, Answer& answer) const {
    const StoredGraph& stored = *result.network;
    const bool are_scores =
        stored.gives == FileOutput::label || (scores && stored.gives != FileOutput::scores);
    answer.fields["outputs_are"] = are_scores ? "scores" : "outputs";
    if (are_scores) answer.line("these are " + scores_phrase(stored));
    if (!are_scores && stored.gives == FileOutput::activated) {
      answer.uncertified("outputs",
                         fmt::format("these are the results of the last {} on the exact scores",
                                     name_of(stored.last_activation)));
    }
    if (result.within != 0)
      answer.fields["within"] =
          decimal_or_fraction(decimal_towards(Towards::above, result.within, 2));
  }

  Exit operator()() {
    const EvalResult result = run(EvalJob{network, data.source(), true, scores, output_classes});
    const Points& points = result.inputs.points;
    const std::vector<std::string>& classes =
        output_classes.empty() ? result.network->class_names : output_classes;
    const std::vector<std::string> names = printable(classes);
    Answer answer;
    answer.count(Counts(result.inputs));
    for (std::size_t row = 0; row < points.size(); ++row) {
      const Vector values = result.outputs.point(row);
      const Vector ranked = result.scores ? result.scores->point(row) : values;
      if (run.json()) {
        answer.fields["outputs"].push_back(exact_list(values));
        if (result.scores) answer.fields["scores"].push_back(exact_list(ranked));
      } else {
        answer.line(fmt::format("line {}: {}{}", points.line(row),
                                values_text(values, values.size()),
                                classes.empty() ? "" : " -> " + names[winner(ranked)]));
      }
    }
    say_what_they_are(result, answer);
    if (!classes.empty()) answer.fields["output_classes"] = classes;
    describe_matching(points, result.matching, answer);
    describe_accuracy(result.correct, points.size(), answer);
    return run.finish(result, std::move(answer));
  }
};

const Registration eval_command("eval", "Give a network's exact outputs", declare<EvalCommand>);

}  // namespace
}  // namespace hullproof::cli
