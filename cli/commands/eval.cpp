#include <fmt/format.h>

#include <memory>

#include "audit_answer.hpp"
#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/exact/numeral.hpp"
#include "network_argument.hpp"

namespace hullproof::cli {
namespace {

struct EvalCommand {
  NetworkArgument net;
  DataOptions data;
  RunOptions run;

  static std::string row_words(const StoredNetwork& stored, const Vector& values) {
    std::vector<std::string> words;
    for (const Rational& value : values) {
      const std::string exact = decimal_or_fraction(value);
      words.push_back(exact.size() <= 16 ? exact : "~" + approximate(value));
    }
    const std::string row = fmt::to_string(fmt::join(words, ", "));
    return stored.class_names.empty() ? row : row + " -> " + stored.class_names[winner(values)];
  }

  Exit operator()() const {
    const Budget budget = run.start();
    const StoredNetwork stored = net.read();
    const Inputs inputs = read_inputs_for(stored, data.path, data.read_options());
    const Points& points = inputs.points;
    const Coordinates outputs = evaluate(stored.network, points.coordinates());
    budget.poll();
    Answer answer;
    count_inputs(inputs, answer);
    for (std::size_t row = 0; row < points.size(); ++row) {
      const Vector values = outputs.point(row);
      if (run.json) {
        answer.fields["outputs"].push_back(exact_list(values));
      } else {
        answer.line(fmt::format("line {}: {}", points.line(row), row_words(stored, values)));
      }
    }
    if (!stored.class_names.empty()) answer.fields["output_classes"] = stored.class_names;
    if (inputs.labelled) describe_accuracy(stored, points, outputs, answer);
    run.finish(certify_values(stored.network, points, outputs), std::move(answer));
    return Exit::answered;
  }
};

void declare_eval(Command& command) {
  const auto self = std::make_shared<EvalCommand>();
  self->net.declare(command);
  self->data.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration eval_command("eval", "Give a network's exact outputs", declare_eval);

}  // namespace
}  // namespace hullproof::cli
