#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "junit_option.hpp"
#include "run_options.hpp"

namespace hullproof::cli {
namespace {

struct Separate {
  DataOptions data;
  RunOptions run;
  JunitOption junit;
  std::vector<std::string> classes;
  bool one_vs_rest = false;
  bool margin = false;
  std::optional<std::string> expect;

  Expectation report(const Points& points, const Finding& finding, Answer& answer) const {
    const auto& [first, second] = finding.question;
    const std::vector<std::string>& names = points.class_names();
    nlohmann::json result = {
        {"first", names[first]}, {"second", nullptr}, {"verdict", finding.verdict()}};
    if (second) result["second"] = names[*second];
    const std::string name = names[first] + " and " + (second ? names[*second] : "the rest");
    std::string line = name + ": " + finding.verdict();
    if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
      result["hyperplane"] = hyperplane_fields(*hyperplane);
      line += " by " + hyperplane_text(*hyperplane);
    } else if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
      result["common_point"] = overlap_fields(points, *overlap);
      line += "; " + overlap_text(points, *overlap);
    }
    answer.line(line);
    if (finding.margin) {
      result.update(margin_fields(points, *finding.margin));
      answer.line("  " + margin_text(points, *finding.margin));
    }
    answer.fields["results"].push_back(std::move(result));
    return {name, outcome(finding), line};
  }

  Expectation::Outcome outcome(const Finding& finding) const {
    if (!finding.separable() && !finding.overlapping()) return Expectation::Outcome::undecided;
    if (expect && *expect != finding.verdict()) return Expectation::Outcome::failed;
    const bool settled = finding.margin && finding.margin->lower == finding.margin->upper;
    return margin && finding.separable() && !settled ? Expectation::Outcome::undecided
                                                     : Expectation::Outcome::met;
  }

  Exit operator()() const {
    const Budget budget = run.start();
    Points points = data.read();
    Answer answer;
    answer.count(points);
    if (!one_vs_rest) points = of_classes(std::move(points), classes);
    const std::vector<Finding> findings =
        separate_classes(points, questions_about(points, classes, one_vs_rest), margin, budget);
    std::vector<Expectation> expectations;
    expectations.reserve(findings.size());
    for (const Finding& finding : findings) expectations.push_back(report(points, finding, answer));
    const auto failures =
        std::ranges::count(expectations, Expectation::Outcome::failed, &Expectation::outcome);
    if (failures > 0) {
      answer.line(fmt::format("FAILED: {} of {} not {}", failures, findings.size(), *expect));
    }
    run.finish(certify(points, findings), std::move(answer));
    return junit.conclude("separate", expectations);
  }
};

void declare_separate(Command& command) {
  const auto self = std::make_shared<Separate>();
  self->data.declare(command);
  command.option("--classes A,B", self->classes, "Ask about these classes only");
  command.flag("--one-vs-rest", self->one_vs_rest, "Ask about each class against all the others");
  command.flag("--margin", self->margin, "Find the squared distance between separable hulls");
  command.choice("--expect", self->expect, {"separable", "overlapping"},
                 "Exit with 1 if any verdict is the other one");
  self->junit.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration separate_command("separate", "Decide which classes are linearly separable",
                                    declare_separate);

}  // namespace
}  // namespace hullproof::cli
