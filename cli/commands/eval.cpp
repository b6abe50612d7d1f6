#include "evidence_text.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/io/names.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_outputs(const Document& answer, Text& text) {
  text.counts(answer);
  const std::vector<std::string> classes = printable(texts_of(answer["output_classes"]));
  for (std::size_t row = 0; row < answer["outputs"].size(); ++row) {
    const Document values = answer["outputs"][row];
    text.line("line {}: {}{}", answer["lines"][row], values_text(values, values.size()),
              classes.empty() ? "" : " -> " + classes[answer["winners"][row].count()]);
  }
  if (answer["outputs_are"] == "scores") text.line("these are {}", answer["scores_phrase"]);
  if (answer["are_enclosed"]) {
    text.line("the true {} are within {} of the certificate's",
              answer["are_activated"] ? "scores" : "values",
              bound_text(Towards::above, answer["within"].number()));
  }
  if (answer["are_activated"]) {
    text.uncertified("these are the results of the last {} on the {} scores", answer["ending"],
                     answer["are_enclosed"] ? "certified" : "exact");
  }
  describe_matching(answer, text);
}

struct EvalCommand {
  EvalJob job;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    declare_data(command, job.data);
    declare_scores(command, job.scores);
    declare_output_classes(command, job.output_classes);
    run.declare(command);
  }

  Exit operator()() { return run.conclude(job, describe_outputs); }
};

const Registration eval_command("eval", "Give a network's exact outputs", declare<EvalCommand>);

}  // namespace
}  // namespace hullproof::cli
