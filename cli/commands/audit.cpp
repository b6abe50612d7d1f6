#include "hullproof/jobs/audit.hpp"

#include "audit_answer.hpp"
#include "data_options.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "network_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct AuditCommand {
  std::string network;
  DataOptions data;
  std::optional<std::string> max_lipschitz;
  std::vector<std::string> expect;
  std::optional<std::string> tolerance;
  bool scores = false;
  std::vector<std::string> output_classes;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare_optional(
        command, "DATA,--data FILE",
        "Points, for certified radii and the layer that separates each pair of classes");
    command.option("--max-lipschitz L", max_lipschitz,
                   "Exit with 0 if L is proved to bound the constant, 1 if it is refuted, else 3");
    command.option("--expect orthogonal|injective", expect,
                   "The same for a property of every layer before the read-out");
    command.option("--tolerance T", tolerance,
                   "With --expect orthogonal, allow each layer |W W^T - I|^2 up to T");
    declare_scores(command, scores);
    declare_output_classes(command, output_classes);
    run.declare_junit(command);
    run.declare(command);
  }

  AuditJob job() const {
    AuditJob job{network, data.optional_source()};
    if (max_lipschitz) job.max_lipschitz = require_number(*max_lipschitz, "--max-lipschitz");
    for (const std::string& property : expect) {
      const std::string name = lower_case(property);
      if (name != "orthogonal" && name != "injective") {
        throw InputError("--expect: " + shown(property) + " is not orthogonal or injective");
      }
      (name == "orthogonal" ? job.expect_orthogonal : job.expect_injective) = true;
    }
    if (tolerance && !job.expect_orthogonal)
      throw InputError("--tolerance needs --expect orthogonal");
    if (tolerance) job.tolerance = require_number(*tolerance, "--tolerance");
    job.scores = scores;
    job.output_classes = output_classes;
    return job;
  }

  Exit operator()() {
    const AuditResult result = run(job());
    Answer answer;
    describe_audit(result, answer);
    if (max_lipschitz || !expect.empty()) answer.verdicts(result.expectations);
    return run.finish(result, std::move(answer));
  }
};

const Registration audit_command("audit", "Bound what a network's layers do to distances",
                                 declare<AuditCommand>);

}  // namespace
}  // namespace hullproof::cli
