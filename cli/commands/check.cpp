#include "hullproof/jobs/check.hpp"

#include "data_options.hpp"
#include "hullproof/io/names.hpp"
#include "network_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct CheckCommand {
  std::vector<std::string> paths;
  DataOptions data;
  bool unlabelled = false;
  std::optional<std::string> network;
  std::optional<std::string> property;
  bool scores = false;
  std::optional<std::string> precision;
  std::vector<std::string> output_classes;
  Run run;

  void declare(Command& command) {
    command.arguments("CERT", paths, "Certificates, plain or gzipped; - is standard input");
    command.reads("CERT");
    command.option("--network FILE", network, "Also prove that the network is that of FILE");
    command.reads("--network");
    command.option("--property FILE", property, "Also prove that it settles this VNN-LIB property");
    command.reads("--property");
    declare_scores(command, scores);
    command.choice("--precision", precision, {"real"},
                   "The property is about real arithmetic, whatever its type");
    declare_output_classes(command, output_classes);
    data.declare_optional(command, "--data FILE", "Also prove that the points are those of FILE");
    command.flag("--no-labels", unlabelled, "Every column of that file is a coordinate");
    run.declare_json(command);
    run.declare_junit(command);
  }

  /// Of several certificates, only the verdicts are shown, and the ties that are not plain.
  void describe(const Examined& found, Answer& answer) const {
    const bool alone = paths.size() == 1;
    const std::string prefix = alone ? "" : printable(found.path) + ": ";
    std::vector<std::string> statements = found.statements;
    for (const std::string& statement : statements) {
      if (alone) answer.line(statement);
    }
    for (const Tie& tie : found.ties) {
      statements.push_back(tie.statement);
      if (alone || !tie.plain) answer.line(prefix + tie.statement);
    }
    answer.line(prefix + (found.rejection ? "REJECTED: " + *found.rejection : "VERIFIED"));
    answer.fields["certificates"].push_back(
        {{"file", found.path},
         {"verified", !found.rejection},
         {"statements", statements},
         {"rejection", found.rejection ? nlohmann::json(*found.rejection) : nlohmann::json()}});
  }

  Exit operator()() {
    CheckJob job{paths,  data.optional_source(), network,       property,
                 scores, precision.has_value(),  output_classes};
    if (job.data) job.data->reading.unlabelled = unlabelled;
    const CheckResult result = run(job);
    Answer answer;
    for (const Examined& found : result.examined) describe(found, answer);
    if (paths.size() > 1) answer.line(result.outcome() == Outcome::met ? "VERIFIED" : "REJECTED");
    return run.finish(result, std::move(answer));
  }
};

const Registration check_command("check", "Verify certificates", declare<CheckCommand>);

}  // namespace
}  // namespace hullproof::cli
