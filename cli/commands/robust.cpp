#include "hullproof/jobs/robust.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"

#include "hullproof/exact/enclosure.hpp"
#include "network_text.hpp"
#include "region_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

/// With two decimals, on that side.
std::string percentage(Towards side, const Rational& share) {
  const Integer& whole = share.get_den();
  const Integer room = side == Towards::above ? Integer(whole - 1) : Integer(0);
  return decimal_or_fraction(fraction((10'000 * share.get_num() + room) / whole, 100)) + "%";
}

std::string distance_words(const RobustFinding& finding) {
  const auto& [lower, upper] = std::tie(finding.safe_within, finding.broken_within);
  if (!upper) return "no other class lies within " + decimal_or_fraction(lower.value_or(0));
  return fmt::format("the nearest other class is at a distance from {} to {}",
                     decimal_or_fraction(lower.value_or(0)), decimal_or_fraction(*upper));
}

struct RobustCommand {
  std::string network;
  DataOptions data;
  std::optional<std::string> eps;
  std::optional<std::string> norm;
  std::optional<std::string> range;
  std::optional<std::string> expect;
  bool radius = false;
  bool hulls = false;
  bool scores = false;
  std::vector<std::string> output_classes;
  PrecisionOption precision;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare(command);
    command.option("--eps E", eps, "How far an input may lie from a point, such as 0.03 or 2/255");
    command.choice("--norm", norm, {"inf", "2"},
                   "The largest change of a coordinate (default), or the Euclidean distance");
    command.option("--range LOW,HIGH", range, "Every coordinate stays within this range");
    command.flag("--radius", radius, "Enclose the distance to the nearest input of another class");
    command.flag("--hulls", hulls, "Ask about the whole hull of each class");
    command.choice("--expect", expect, {"robust"}, "Exit with 1 if any is broken or misclassified");
    declare_scores(command, scores);
    declare_output_classes(command, output_classes);
    precision.declare(command);
    run.declare_junit(command);
    run.declare(command);
  }

  RobustJob job() const {
    if (!eps && !radius && !hulls)
      throw InputError("give the distance with --eps E, or ask for it with --radius");
    return {network,
            data.source(),
            eps ? require_number(*eps, "--eps") : 0,
            norm == "2" ? Norm::euclidean : Norm::max,
            range ? std::optional(range_named(*range)) : std::nullopt,
            radius,
            hulls,
            precision.value(),
            expect.has_value(),
            scores,
            output_classes};
  }

  nlohmann::json fields_of(const Points& points, const RobustFinding& finding) const {
    nlohmann::json fields = {{"verdict", name_of(finding.verdict)},
                             {"class", points.class_names()[points.labels()[finding.rows[0]]]}};
    if (!hulls) fields["line"] = points.line(finding.rows[0]);
    if (finding.counterexample && (radius || hulls || finding.verdict == Robustness::broken)) {
      fields[finding.verdict == Robustness::robust || finding.verdict == Robustness::undecided
                 ? "nearest"
                 : "counterexample"] = witness_fields(*finding.counterexample);
    }
    if (radius) {
      fields["radius"] = {{"lower", decimal_or_fraction(finding.safe_within.value_or(0))},
                          {"upper", nullptr}};
      if (finding.broken_within)
        fields["radius"]["upper"] = decimal_or_fraction(*finding.broken_within);
    }
    return fields;
  }

  std::string text_of(const RobustResult& result, const RobustFinding& finding) const {
    const Points& points = result.points;
    std::string text =
        fmt::format("{}: {}",
                    hulls ? printable(points.class_names()[points.labels()[finding.rows[0]]])
                          : lines_text(points, finding.rows),
                    name_of(finding.verdict));
    if (finding.verdict == Robustness::broken || finding.verdict == Robustness::misclassified) {
      const Witness& witness = finding.counterexample.value();
      text += fmt::format("; at the input {} the {} are {}{}", values_text(witness.input),
                          witness.scores ? "scores" : "outputs",
                          values_text(witness.scores.value_or(witness.output)),
                          witness.in_floats ? " in a float run" : "");
    }
    return radius && finding.verdict != Robustness::misclassified
               ? text + "; " + distance_words(finding)
               : text;
  }

  /// Of many points, only the first that are not robust get a line.
  void list(const RobustResult& result, Answer& answer) const {
    constexpr std::size_t most = 20;
    const bool all = radius || result.findings.size() <= most;
    std::size_t listed = 0;
    for (const RobustFinding& finding : result.findings) {
      if (run.json()) {
        answer.fields["results"].push_back(fields_of(result.points, finding));
      } else if (all || (finding.verdict != Robustness::robust && ++listed <= most / 2)) {
        answer.line(text_of(result, finding));
      }
    }
    if (listed > most / 2)
      answer.line(fmt::format("and {} more; --json lists all", listed - most / 2));
  }

  Exit operator()() {
    const RobustJob own = job();
    const RobustResult result = run(own);
    Answer answer;
    answer.count(Counts(result.points));
    describe_matching(result.points, result.matching, answer);
    list(result, answer);
    std::vector<std::string> counts;
    using enum Robustness;
    for (const Robustness verdict : {robust, broken, misclassified, undecided}) {
      answer.fields[name_of(verdict)] = result.count(verdict);
      counts.push_back(fmt::format("{} {}", result.count(verdict), name_of(verdict)));
    }
    answer.line(fmt::format("within {} of each {} in the {} norm, {}: {}",
                            decimal_or_fraction(own.eps), hulls ? "hull" : "point",
                            norm == "2" ? "Euclidean" : "max",
                            precision.value() && !result.precision
                                ? "in float runs"
                                : arithmetic_words(*result.network, scores, result.precision),
                            fmt::join(counts, ", ")));
    if (!hulls) {
      const auto [least, most] = result.certified_accuracy();
      answer.fields["certified_accuracy"] = {{"lower", decimal_or_fraction(least)},
                                             {"upper", decimal_or_fraction(most)}};
      answer.line(fmt::format("certified accuracy: from {} to {}",
                              percentage(Towards::below, least), percentage(Towards::above, most)));
    }
    if (result.expectations[0].outcome != Outcome::met)
      answer.verdict(Outcome::undecided, result.expectations[0].detail);
    if (expect) answer.verdicts({result.expectations[1]});
    return run.finish(result, std::move(answer));
  }
};

const Registration robust_command("robust",
                                  "Decide whether a network keeps each point's class nearby",
                                  declare<RobustCommand>);

}  // namespace
}  // namespace hullproof::cli
