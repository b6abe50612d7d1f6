#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

std::string combination_text(const Document& terms) {
  if (terms.size() > 8) return "a combination of " + counted(terms.size(), "earlier term");
  return fmt::format("a {} of {}", terms.size() == 1 ? "multiple" : "combination",
                     fmt::join(printable(texts_of(terms)), ", "));
}

std::string estimate_remark(const Document& coefficient) {
  if (coefficient["sign_undecided"]) return "its sign is undecided";
  if (coefficient["estimate"] == "infinite") return "the data does not fix its sign";
  const Document others = coefficient["aliased_with"];
  return !others ? "" : others.size() == 0 ? "it is 0 in every row" : combination_text(others);
}

/// They come first, since all that follows may rest on their last digits.
void describe_near_aliases(const Document& terms, Text& text) {
  std::vector<std::size_t> columns;
  for (const Document term : terms) {
    text.line("{} is {} but for rounding, and R's glm drops it", printable(term["name"].text()),
              combination_text(term["aliased_with"]));
    columns.push_back(term["column_number"].count());
  }
  if (columns.empty()) return;
  text.line("  what follows counts every digit; --ignore {} gives R's model",
            fmt::join(columns, ","));
}

/// "3 of 79 rows, on lines 2, 5, 9".
std::string some_rows_text(const Document& lines, const Document& total) {
  constexpr std::size_t most_shown = 20;
  std::vector<std::size_t> shown;
  for (std::size_t k = 0; k < std::min(lines.size(), most_shown); ++k)
    shown.push_back(lines[k].count());
  return fmt::format("{} of {} rows, on line{} {}{}", lines.size(), total,
                     lines.size() == 1 ? "" : "s", fmt::join(shown, ", "),
                     lines.size() > most_shown ? " and more; --json lists them all" : "");
}

void describe_model(const Document& answer, bool intercept, Text& text) {
  const Document classes = answer["class_names"];
  const Document other = classes[classes[0] == answer["baseline"].text() ? 1 : 0];
  text.line("model: the log odds of {} against {}{}",
            classes.size() == 2 ? text.name(other) : "each class", text.name(answer["baseline"]),
            intercept ? "" : ", without an intercept");
  std::vector<std::string> references;
  for (const Document own : answer["reference_levels"])
    references.push_back(printable(own["column"].text()) + " = " + printable(own["level"].text()));
  if (!references.empty()) text.line("reference levels: {}", fmt::join(references, ", "));
}

void describe_separation(const Document& answer, Text& text) {
  const Document verdict = answer["verdict"];
  if (verdict == "overlap")
    return text.line("overlap: there is no separation, and the maximum likelihood estimates exist");
  text.line("{} separation: the likelihood has no maximum, and some estimates diverge", verdict);
  if (verdict == "complete") return text.line("predicted perfectly: every row");
  const Document total = answer["rows"];
  if (const Document lines = answer["perfectly_predicted"]; lines.size() > 0)
    text.line("predicted perfectly: {}", some_rows_text(lines, total));
  if (const Document lines = answer["partly_predicted"]; lines.size() > 0)
    text.line("some classes ruled out, but not all: {}", some_rows_text(lines, total));
}

void describe_coefficients(const Document& coefficients, Text& text) {
  // A longer table leaves the finite ones out.
  constexpr std::size_t most_in_full = 20;
  std::vector<TextRow> rows = {{"coefficient", "estimate", ""}};
  for (const Document own : coefficients) {
    if (coefficients.size() <= most_in_full || own["estimate"] != "finite")
      rows.push_back({printable(own["name"].text()), own["estimate"].text(), estimate_remark(own)});
  }
  if (rows.size() > 1) text.table(rows);
  if (const std::size_t left = coefficients.size() + 1 - rows.size(); left > 0)
    text.line("finite: {} {}", rows.size() > 1 ? "the other" : "all", counted(left, "coefficient"));
}

struct LogisticCommand {
  LogisticJob job;
  Run run;

  void declare(Command& command) {
    declare_data(command, job.data);
    declare_counts(command, job.data.reading);
    command.on_flag(
        "--no-intercept", [this] { job.intercept = false; },
        "Leave the intercept out of the model");
    command.option("--baseline CLASS", job.baseline,
                   "The class that the others are compared with (default: the first, as in R)");
    declare_classes(command, job.classes);
    command.choice("--expect", job.expect_overlap, {{"overlap", true}},
                   "Exit with 1 if some estimate diverges");
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    return run.conclude(job, [&](const Document& answer, Text& text) {
      describe_near_aliases(answer["nearly_aliased"], text);
      text.counts(answer);
      describe_model(answer, job.intercept, text);
      describe_separation(answer, text);
      describe_coefficients(answer["coefficients"], text);
      if (job.expect_overlap) text.verdicts(text.expectations.last(1));
    });
  }
};

const Registration logistic_command("logistic",
                                    "Find which estimates of a logistic regression diverge",
                                    declare<LogisticCommand>);

}  // namespace
}  // namespace hullproof::cli
