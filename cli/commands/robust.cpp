#include "evidence_text.hpp"
#include "hullproof/run/input_error.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_robustness(const Document& finding, Text& text) {
  std::string words = region_words(finding, text) + ": " + finding["verdict"].text();
  if (const Document share = finding["share_proved"]; share && share.number() > 0)
    words += fmt::format(", with {} of its proof", percentage(Towards::below, share.number()));
  if (const Document witness = finding["counterexample"]) {
    const char* kind = witness["scores"] ? "scores" : "outputs";
    words += fmt::format("; at the input {} the {} are {}{}", values_text(witness["input"]), kind,
                         values_text(witness[witness["scores"] ? "scores" : "output"]),
                         witness["float_run"] ? " in a float run" : "");
  }
  const Document radius = finding["radius"];
  if (!radius || finding["verdict"] == "misclassified") return text.line("{}", words);
  if (!radius["upper"])
    return text.line("{}; no other class lies within {}", words, radius["lower"]);
  text.line("{}; the nearest other class is at a distance from {} to {}", words, radius["lower"],
            radius["upper"]);
}

/// Of many points, only the first that are not robust get a line, unless they have radii.
void list_findings(const Document& answer, Text& text) {
  constexpr std::size_t most = 20;
  const Document findings = answer["results"];
  const bool all = findings.size() <= most || findings[0]["radius"];
  std::size_t listed = 0;
  for (const Document finding : findings) {
    if (!all && finding["verdict"] == "robust") continue;
    if (!all && listed++ == most / 2) {
      const std::size_t left = findings.size() - answer["robust"].count() - most / 2;
      return text.line("and {} more; --json lists all", left);
    }
    describe_robustness(finding, text);
  }
}

struct RobustCommand {
  RobustJob job;
  Nearness near;
  bool is_real = false;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    declare_data(command, job.data);
    declare_nearness(command, near);
    command.number("--tolerance T", job.tolerance,
                   "For a regression: every output must stay within T of its value at the point");
    command.flag("--radius", job.radius,
                 "Enclose the distance to the nearest input of another class");
    command.choice("--expect", job.expect_robust, {{"robust", true}},
                   "Exit with 1 if any is broken or misclassified");
    declare_scores(command, job.scores);
    declare_output_classes(command, job.output_classes);
    declare_runs(command, job.precision, is_real);
    declare_ulps(command, job.ulps);
    declare_resume(command, job.resume);
    run.declare_junit(command);
    run.declare(command);
  }

  void describe(const Document& answer, Text& text) const {
    text.counts(answer);
    describe_matching(answer, text);
    list_findings(answer, text);
    const bool covers_no_run = job.precision && answer["precision"] == "real";
    text.line(
        "within {} of each {} in the {} norm, {}: {} robust, {} broken, {} misclassified, {} "
        "undecided",
        job.eps_by_column.empty() ? decimal_or_fraction(job.eps) : "each column's eps",
        job.hulls ? "hull" : "point", job.norm == Norm::euclidean ? "Euclidean" : "max",
        covers_no_run ? "in float runs" : arithmetic_words(answer, job.scores), answer["robust"],
        answer["broken"], answer["misclassified"], answer["undecided"]);
    if (const Document share = answer["certified_accuracy"]; !job.hulls) {
      text.line("{}: from {} to {}",
                job.tolerance ? "the share within the tolerance" : "certified accuracy",
                percentage(Towards::below, share["lower"].number()),
                percentage(Towards::above, share["upper"].number()));
    }
    if (const Expectation& whole = text.expectations[0]; whole.outcome != Outcome::met)
      text.verdict(Outcome::undecided, whole.detail);
    if (job.expect_robust) text.verdicts(text.expectations.subspan(1, 1));
  }

  Exit operator()() {
    if (near.eps.empty() && !job.radius && !near.hulls)
      throw InputError("give the distance with --eps E, or ask for it with --radius");
    job.take(near);
    return run.conclude(job, std::bind_front(&RobustCommand::describe, this));
  }
};

const Registration robust_command("robust",
                                  "Decide whether a network keeps each point's class nearby",
                                  declare<RobustCommand>);

}  // namespace
}  // namespace hullproof::cli
