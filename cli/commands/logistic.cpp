#include "hullproof/jobs/logistic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "run.hpp"
#include "text_table.hpp"

namespace hullproof::cli {
namespace {

std::string combination_text(const std::vector<std::string>& terms) {
  if (terms.size() > 8) return "a combination of " + counted(terms.size(), "earlier term");
  return fmt::format("a {} of {}", terms.size() == 1 ? "multiple" : "combination",
                     fmt::join(printable(terms), ", "));
}

std::string estimate_remark(const Coefficient& coefficient) {
  if (coefficient.estimate == Estimate::either_infinity) return "the data does not fix its sign";
  if (coefficient.estimate == Estimate::undecided_infinity) return "its sign is undecided";
  if (coefficient.estimate) return "";
  const std::vector<std::string>& others = coefficient.aliased_with;
  return others.empty() ? "it is 0 in every row" : combination_text(others);
}

/// They come first, since all that follows may rest on their last digits.
void add_near_aliases(const LogisticResult& result, Answer& answer) {
  answer.fields["nearly_aliased"] = nlohmann::json::array();
  std::vector<std::size_t> columns;
  for (const auto& [name, others, column] : result.nearly_aliased) {
    answer.fields["nearly_aliased"].push_back({{"name", name}, {"aliased_with", others}});
    answer.line(fmt::format("{} is {} but for rounding, and R's glm drops it", printable(name),
                            combination_text(others)));
    columns.push_back(column + 1);
  }
  if (columns.empty()) return;
  answer.line(fmt::format("  what follows counts every digit; --ignore {} gives R's model",
                          fmt::join(columns, ",")));
}

/// "3 of 79 rows: lines 2, 5, 9".
std::string some_rows_text(const Points& points, const Rows& rows) {
  constexpr std::size_t most_shown = 20;
  std::vector<std::size_t> lines;
  for (std::size_t k = 0; k < std::min(rows.size(), most_shown); ++k)
    lines.push_back(points.line(rows[k]));
  return fmt::format("{} of {} rows, on line{} {}{}", rows.size(), points.size(),
                     rows.size() == 1 ? "" : "s", fmt::join(lines, ", "),
                     rows.size() > most_shown ? " and more; --json lists them all" : "");
}

void add_model_lines(const LogisticResult& result, bool intercept, Answer& answer) {
  const std::vector<std::string> names = printable(result.points.class_names());
  answer.line(fmt::format("model: the log odds of {} against {}{}",
                          names.size() == 2 ? names[1 - result.baseline] : "each class",
                          names[result.baseline], intercept ? "" : ", without an intercept"));
  std::vector<std::string> references;
  for (const Feature& factor : result.references) {
    references.push_back(printable(factor.name) + " = " + printable(factor.level.value()));
    answer.fields["reference_levels"].push_back(
        {{"column", factor.name}, {"level", factor.level.value()}});
  }
  if (!references.empty())
    answer.line(fmt::format("reference levels: {}", fmt::join(references, ", ")));
}

void add_separation_lines(const LogisticResult& result, Answer& answer) {
  if (result.verdict == "overlap")
    return answer.line(
        "overlap: there is no separation, and the maximum likelihood estimates exist");
  answer.line(result.verdict +
              " separation: the likelihood has no maximum, and some estimates diverge");
  if (result.verdict == "complete") return answer.line("predicted perfectly: every row");
  if (!result.perfect.empty())
    answer.line("predicted perfectly: " + some_rows_text(result.points, result.perfect));
  if (!result.partial.empty())
    answer.line("some classes ruled out, but not all: " +
                some_rows_text(result.points, result.partial));
}

void add_coefficients(const LogisticResult& result, Answer& answer) {
  // A longer table leaves the finite ones out.
  constexpr std::size_t most_in_full = 20;
  const bool in_full = result.coefficients.size() <= most_in_full;
  std::vector<TextRow> rows = {{"coefficient", "estimate", ""}};
  for (const Coefficient& own : result.coefficients) {
    nlohmann::json fields = {{"name", own.name},
                             {"class", result.points.class_names()[own.label]},
                             {"estimate", own.estimate_word()}};
    if (own.variable) fields["column"] = own.variable->name;
    if (own.variable && own.variable->level) fields["level"] = *own.variable->level;
    if (!own.estimate) fields["aliased_with"] = own.aliased_with;
    if (own.estimate == Estimate::undecided_infinity) fields["sign_undecided"] = true;
    answer.fields["coefficients"].push_back(std::move(fields));
    if (in_full || own.estimate != Estimate::finite)
      rows.push_back({printable(own.name), own.estimate_word(), estimate_remark(own)});
  }
  if (rows.size() > 1) add_table(rows, answer);
  if (const std::size_t left = result.coefficients.size() + 1 - rows.size(); left > 0) {
    answer.line(fmt::format("finite: {} {}", rows.size() > 1 ? "the other" : "all",
                            counted(left, "coefficient")));
  }
}

struct LogisticCommand {
  DataOptions data;
  bool no_intercept = false;
  std::optional<std::string> baseline;
  std::vector<std::string> classes;
  std::optional<std::string> expect;
  Run run;

  void declare(Command& command) {
    data.declare(command);
    command.flag("--no-intercept", no_intercept, "Leave the intercept out of the model");
    command.option("--baseline CLASS", baseline,
                   "The class that the others are compared with (default: the first, as in R)");
    command.option("--classes A,B", classes, "Keep these classes only");
    command.choice("--expect", expect, {"overlap"}, "Exit with 1 if some estimate diverges");
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    const LogisticResult result =
        run(LogisticJob{data.source(), !no_intercept, baseline, classes, expect.has_value()});
    Answer answer;
    add_near_aliases(result, answer);
    answer.count(result.counts);
    answer.fields.update({{"verdict", result.verdict},
                          {"baseline", result.points.class_names()[result.baseline]},
                          {"reference_levels", nlohmann::json::array()},
                          {"perfectly_predicted", lines_of(result.points, result.perfect)},
                          {"partly_predicted", lines_of(result.points, result.partial)}});
    add_model_lines(result, !no_intercept, answer);
    add_separation_lines(result, answer);
    add_coefficients(result, answer);
    if (expect) answer.verdicts({result.expectations.back()});
    return run.finish(result, std::move(answer));
  }
};

const Registration logistic_command("logistic",
                                    "Find which estimates of a logistic regression diverge",
                                    declare<LogisticCommand>);

}  // namespace
}  // namespace hullproof::cli
