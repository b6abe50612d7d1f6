#include "hullproof/jobs/separate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct SeparateCommand {
  DataOptions data;
  std::vector<std::string> classes;
  bool one_vs_rest = false;
  bool margin = false;
  std::optional<std::string> expect;
  Run run;

  void declare(Command& command) {
    data.declare(command);
    command.option("--classes A,B", classes, "Ask about these classes only");
    command.flag("--one-vs-rest", one_vs_rest, "Ask about each class against all the others");
    command.flag("--margin", margin, "Find the squared distance between separable hulls");
    command.choice("--expect", expect, {"separable", "overlapping"},
                   "Exit with 1 if any verdict is the other one");
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    SeparateJob job{data.source(), classes, one_vs_rest, margin};
    if (expect) job.expect_separable = *expect == "separable";
    SeparateResult result = run(job);
    Answer answer;
    answer.count(result.counts);
    const Heading& heading = result.points.heading();
    for (std::size_t j = 0; j < heading.variables.size(); ++j) {
      answer.fields["names"].push_back(heading.name_of(j));
    }
    for (std::size_t k = 0; k < result.findings.size(); ++k) {
      const Finding& finding = result.findings[k];
      Expectation& pair = result.expectations[k];
      pair.detail = pair.name + ": " + finding_text(result.points, finding);
      answer.line(pair.detail);
      if (finding.margin) answer.line("  " + margin_text(result.points, *finding.margin));
      if (run.json()) answer.fields["results"].push_back(finding_fields(result.points, finding));
    }
    if (expect && result.outcome() == Outcome::failed) {
      const auto failures =
          std::ranges::count(result.expectations, Outcome::failed, &Expectation::outcome);
      answer.verdict(Outcome::failed,
                     fmt::format("{} of {} not {}", failures, result.findings.size(), *expect));
    }
    return run.finish(result, std::move(answer));
  }
};

const Registration separate_command("separate", "Decide which classes are linearly separable",
                                    declare<SeparateCommand>);

}  // namespace
}  // namespace hullproof::cli
