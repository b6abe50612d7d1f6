#include "hullproof/jobs/separate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void add_question_lines(SeparateResult& result, Answer& answer) {
  std::vector<std::string> texts;
  for (const Evidence& own : result.found.evidence)
    texts.push_back(finding_text(result.points, own, own.columns));
  for (std::size_t k = 0; k < result.found.questions.size(); ++k) {
    const Evidence& own = result.found.about(k);
    Expectation& pair = result.expectations[k];
    pair.detail = pair.name + ": " + texts[result.found.places[k]];
    answer.line(pair.detail);
    if (own.margin) answer.line("  " + margin_text(result.points, *own.margin));
    if (own.errors) answer.line("  " + errors_text(result.points, own.question, *own.errors));
  }
}

/// Gives each entry of `results`. Evidence that serves many is written out once.
class ResultEntries {
 public:
  ResultEntries(const SeparateResult& result, bool errors) : result_(result), errors_(errors) {}

  std::string operator()(std::size_t k) {
    const Evidence& own = result_.found.about(k);
    if (own.others.empty()) return json_text(fields_of(own));
    std::string& shared = shared_[&own];
    if (shared.empty()) {
      nlohmann::json fields = fields_of(own);
      fields.erase("second");
      shared = json_text(fields);
      shared.pop_back();
    }
    const std::uint32_t second = result_.found.questions[k].second.value();
    return shared + ",\"second\":" + json_text(result_.points.class_names()[second]) + '}';
  }

 private:
  nlohmann::json fields_of(const Evidence& own) const {
    nlohmann::json fields = finding_fields(result_.points, own, own.columns);
    if (errors_) add_errors_fields(result_.points, own, own.errors, fields);
    return fields;
  }

  const SeparateResult& result_;
  bool errors_;
  std::map<const Evidence*, std::string> shared_;
};

struct SeparateCommand {
  DataOptions data;
  std::vector<std::string> classes;
  bool one_vs_rest = false;
  bool margin = false;
  bool errors = false;
  std::optional<std::string> expect;
  Run run;

  void declare(Command& command) {
    data.declare(command);
    command.option("--classes A,B", classes, "Ask about these classes only");
    command.flag("--one-vs-rest", one_vs_rest, "Ask about each class against all the others");
    command.flag("--margin", margin, "Find the squared distance between separable hulls");
    command.flag("--errors", errors, "Bound the fewest points that any hyperplane gets wrong");
    command.choice("--expect", expect, {"separable", "overlapping"},
                   "Exit with 1 if any verdict is the other one");
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    SeparateJob job{data.source(), classes, one_vs_rest, margin, {}, errors};
    if (expect) job.expect_separable = *expect == "separable";
    SeparateResult result = run(job);
    Answer answer;
    answer.count(result.counts);
    const Heading& heading = result.points.heading();
    for (std::size_t j = 0; j < heading.variables.size(); ++j) {
      answer.fields["names"].push_back(heading.name_of(j));
    }
    add_question_lines(result, answer);
    answer.long_array = {"results", result.found.questions.size(), ResultEntries(result, errors)};
    if (expect && result.outcome() == Outcome::failed) {
      const auto failures =
          std::ranges::count(result.expectations, Outcome::failed, &Expectation::outcome);
      answer.verdict(Outcome::failed,
                     fmt::format("{} of {} not {}", failures, result.expectations.size(), *expect));
    }
    return run.finish(result, std::move(answer));
  }
};

const Registration separate_command("separate", "Decide which classes are linearly separable",
                                    declare<SeparateCommand>);

}  // namespace
}  // namespace hullproof::cli
