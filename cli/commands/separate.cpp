#include <algorithm>
#include <unordered_map>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

constexpr std::size_t longest_shown = 60;

/// The point itself where it is short, and else the lines that it combines.
std::string point_text(const Document& coordinates, const Document& lines) {
  std::vector<std::string> entries;
  for (const Document entry : coordinates) entries.push_back(to_string(entry.number()));
  std::string words = fmt::format("({})", fmt::join(entries, ", "));
  if (coordinates && words.size() <= longest_shown) return words;
  return (lines.size() == 1 ? "" : "a mix of ") + lines_text(lines);
}

std::string margin_text(const Document& finding) {
  const Rational lower = finding["margin_squared"]["lower"].number();
  const Rational upper = finding["margin_squared"]["upper"].number();
  if (lower != upper) {
    return fmt::format("squared distance between {} and {}", bound_words(Towards::below, lower),
                       bound_words(Towards::above, upper));
  }
  const Document coordinates = finding["nearest_coordinates"];
  return fmt::format("squared distance {}, from {} to {}", describe(lower),
                     point_text(coordinates[0], finding["nearest_points"]["first"]["lines"]),
                     point_text(coordinates[1], finding["nearest_points"]["second"]["lines"]));
}

/// In quotes if it could be read as a part of the inequality, and an indicator in brackets.
std::string coordinate_name(const Document& answer, std::size_t coordinate) {
  const Document variable = answer["variables"][coordinate];
  if (!variable) return fmt::format("x{}", coordinate + answer["first_index"].count());
  const std::string name = variable["name"].text();
  const bool plain = !is_numeral(name) && name.find_first_of(" +-<>=[]") == std::string::npos;
  const std::string words = plain ? printable(name) : in_quotes(name);
  return variable["level"] ? fmt::format("[{} = {}]", words, printable(variable["level"].text()))
                           : words;
}

/// The inequality itself where it is short, and else its size.
std::string hyperplane_text(const Document& answer, const Document& hyperplane) {
  const Document plane = hyperplane["sparse"] ? hyperplane["sparse"] : hyperplane;
  const Rational bias = plane["bias"].number();
  const Document weights = plane["weights"];
  std::vector<std::pair<std::size_t, Integer>> terms;
  std::size_t bits = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    Integer weight = std::get<Integer>(weights[k].value());
    bits = std::max(bits, bit_length(weight));
    if (weight != 0) terms.emplace_back(k, std::move(weight));
  }
  if (terms.empty()) return bias > 0 ? "always the first" : "always the second";
  std::string words;
  // Long names do not count towards the length, so that a header hides no inequality.
  std::size_t in_names = 0;
  const auto add_name = [&](std::size_t k) {
    const Document column = plane["columns"][k];
    const std::string name = coordinate_name(answer, column ? column.count() : k);
    in_names += name.size() - std::min<std::size_t>(name.size(), 2);
    words += name;
  };
  if (const auto& [only, factor] = terms[0]; terms.size() == 1) {
    add_name(only);
    words += (factor > 0 ? " > " : " < ") + decimal_or_fraction(-bias / factor);
  } else {
    for (const auto& [k, weight] : terms) {
      if (words.size() > longest_shown + in_names) break;
      words += words.empty() ? (weight < 0 ? "-" : "") : (weight < 0 ? " - " : " + ");
      if (abs(weight) != 1) words += Integer(abs(weight)).get_str() + ' ';
      add_name(k);
    }
    words += " > " + to_string(-bias);
  }
  if (words.size() <= longest_shown + in_names) return words;
  return fmt::format("a hyperplane with {}-bit weights", bits);
}

/// Gives the pair, the verdict and its evidence. A hyperplane that serves many is worded once.
struct FindingWords {
  const Document& answer;
  const Text& text;
  std::unordered_map<const void*, std::string> planes = {};

  std::string operator()(const Document& finding) {
    const std::string& first = text.name(finding["first"]);
    const std::string& second = text.name(finding["second"]);
    if (const Document plane = finding["hyperplane"]) {
      std::string& known = planes[plane.identity()];
      if (known.empty() || plane.identity() == nullptr) known = hyperplane_text(answer, plane);
      return fmt::format("{} and {}: separable by {}", first, second, known);
    }
    const Document common = finding["common_point"];
    return fmt::format("{} and {}: {}{}", first, second, finding["verdict"],
                       common ? "; " + overlap_text(common) : "");
  }
};

void describe_findings(const Document& answer, Text& text) {
  text.counts(answer);
  FindingWords words{answer, text};
  for (const Document finding : answer["results"]) {
    text.add(words(finding));
    if (finding["margin_squared"]) text.line("  {}", margin_text(finding));
    const Document errors = finding["errors"];
    if (!errors["hyperplane"]) continue;
    text.line("  the best hyperplane gets {} of {} points wrong; {} {} wrong for {}",
              errors_range(errors), errors["among"], lines_text(errors["wrong"]),
              is_or_are(errors["wrong"].size()), hyperplane_text(answer, errors["hyperplane"]));
  }
}

/// A test that is not passed shows the evidence in the JUnit report.
void give_reasons(const Document& answer, std::vector<Expectation>& expectations) {
  const Text text(answer);
  FindingWords words{answer, text};
  for (std::size_t k = 0; k < expectations.size(); ++k) {
    if (expectations[k].outcome != Outcome::met)
      expectations[k].detail = words(answer["results"][k]);
  }
}

struct SeparateCommand {
  SeparateJob job;
  Run run;

  void declare(Command& command) {
    declare_data(command, job.data);
    command.option("--classes A,B", job.classes, "Ask about these classes only");
    command.flag("--one-vs-rest", job.one_vs_rest, "Ask about each class against all the others");
    declare_measures(command, job.margin, job.errors);
    command.choice("--expect", job.expect_separable, {{"separable", true}, {"overlapping", false}},
                   "Exit with 1 if any verdict is the other one");
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    SeparateResult result = run(job);
    const Fields fields = answer_of(job, result);
    if (run.has_junit()) give_reasons(fields, result.expectations);
    return run.finish(result, fields, [&](const Document& answer, Text& text) {
      describe_findings(answer, text);
      const auto failures =
          std::ranges::count(text.expectations, Outcome::failed, &Expectation::outcome);
      if (failures == 0) return;
      text.verdict(Outcome::failed,
                   fmt::format("{} of {} not {}", failures, text.expectations.size(),
                               job.expect_separable.value() ? "separable" : "overlapping"));
    });
  }
};

const Registration separate_command("separate", "Decide which classes are linearly separable",
                                    declare<SeparateCommand>);

}  // namespace
}  // namespace hullproof::cli
