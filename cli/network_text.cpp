#include "network_text.hpp"

#include <fmt/format.h>

#include "hullproof/io/names.hpp"

namespace hullproof::cli {

void declare_scores(Command& command, bool& scores) {
  command.flag("--scores", scores, "Ask about the scores before a last Softmax, Sigmoid or label");
}

void declare_output_classes(Command& command, std::vector<std::string>& classes) {
  command.option("--output-classes A,B", classes,
                 "The label that each output stands for, in order");
}

std::vector<std::string> output_names(const StoredGraph& stored, const std::string& prefix) {
  std::vector<std::string> names = printable(stored.class_names);
  while (names.size() < stored.graph.outputs()) {
    names.push_back(prefix + std::to_string(names.size()));
  }
  return names;
}

void describe_matching(const Points& points, const std::optional<ClassOutputs>& matching,
                       Answer& answer) {
  if (!matching) return;
  for (std::size_t k = 0; k < points.classes(); ++k)
    answer.fields["outputs_of_classes"][points.class_names()[k]] = matching->outputs[k];
  answer.line(fmt::format("labels are matched {}: {}", matching->how(),
                          matching_text(points.class_names(), *matching)));
}

void describe_accuracy(std::optional<std::size_t> correct, std::size_t points, Answer& answer) {
  if (!correct) return;
  answer.fields["correct"] = *correct;
  answer.uncertified(
      "correct",
      fmt::format("the label's output is the largest at {} of the {} points", *correct, points));
}

}  // namespace hullproof::cli
