#include <fmt/format.h>

#include <memory>

#include "data_options.hpp"
#include "hullproof/audit/comparison.hpp"
#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/run/input_error.hpp"
#include "junit_option.hpp"
#include "network_argument.hpp"
#include "run_options.hpp"

namespace hullproof::cli {
namespace {

struct CompareCommand {
  NetworkArgument net;
  DataOptions data;
  std::string outputs_path;
  std::optional<std::string> precision;
  JunitOption junit;
  RunOptions run;

  Points read_outputs(const Network& network, const Points& points) const {
    ReadOptions options;
    options.warn = warn;
    options.decimal = data.read_options().decimal;
    Inputs given = read_inputs(outputs_path, network.outputs(), options);
    if (given.labelled || given.points.size() != points.size()) {
      throw InputError(fmt::format("{}: has {} rows of {} columns, where {} rows of {} are needed",
                                   outputs_path, given.points.size(),
                                   network.outputs() + (given.labelled ? 1 : 0), points.size(),
                                   network.outputs()));
    }
    return std::move(given.points);
  }

  static std::string report_worst(const Deviation& worst, const Points& points, Answer& answer) {
    const Rational bound = decimal_towards(Towards::above, worst.bound, 10);
    answer.fields["worst"] = {{"row", worst.row + 1},
                              {"line", points.line(worst.row)},
                              {"output", worst.output},
                              {"given", decimal_or_fraction(worst.given)},
                              {"exact", decimal_or_fraction(worst.exact)},
                              {"bound", decimal_or_fraction(bound)}};
    return fmt::format(
        "worst: row {} (line {}), output {}, whose exact value {} is missed by {}; "
        "rounding explains up to {}",
        worst.row + 1, points.line(worst.row), worst.output, approximate(worst.exact),
        approximate(worst.error()), bound_text(Towards::above, bound));
  }

  static void report_changes(const Comparison& comparison, const StoredNetwork& stored,
                             const Points& points, Answer& answer) {
    nlohmann::json& changes = answer.fields["changed_classes"] = nlohmann::json::array();
    for (const ChangedClass& change : comparison.changed) {
      const std::string exact = output_name(stored, change.exact);
      const std::string given = output_name(stored, change.given);
      answer.line(fmt::format("row {} (line {}) changes class from {} to {}", change.row + 1,
                              points.line(change.row), exact, given));
      changes.push_back({{"row", change.row + 1},
                         {"line", points.line(change.row)},
                         {"exact", exact},
                         {"given", given}});
    }
  }

  std::string verdict(const Comparison& comparison, const Points& points) const {
    if (!comparison.outside.empty()) {
      return fmt::format("FAILED: {} of {} rows are outside the rounding bound of {}",
                         comparison.outside.size(), points.size(), *precision);
    }
    if (!comparison.unbounded.empty()) {
      return fmt::format(
          "UNDECIDED: {} rows have no bound, first line {}: {} may overflow there, "
          "or the time ran out",
          comparison.unbounded.size(), points.line(comparison.unbounded[0]), *precision);
    }
    return "PASSED: every output is within the rounding bound of " + *precision;
  }

  Exit operator()() const {
    if (!precision) throw InputError("give the run's --precision: float32 or float64");
    const Budget budget = run.start();
    const StoredNetwork stored = net.read(Reading::with_program);
    const Inputs inputs = read_inputs_for(stored, data.path, data.read_options());
    const Points& points = inputs.points;
    const Comparison comparison = compare_outputs(
        stored.program.value(), points.coordinates(),
        read_outputs(stored.network, points).coordinates(), precision_named(*precision), budget);
    Answer answer;
    count_inputs(inputs, answer);
    const std::string worst =
        comparison.worst ? report_worst(*comparison.worst, points, answer) : "";
    if (comparison.worst) answer.line(worst);
    report_changes(comparison, stored, points, answer);
    const std::optional<bool> passed = comparison.passed();
    answer.fields["verdict"] = !passed ? "undecided" : *passed ? "passed" : "failed";
    answer.fields["rows_outside"] = comparison.outside.size();
    // The certificate holds the exact outputs; the bound is about floats, which no claim is.
    const Certificate certificate =
        certify_values(stored.network, points, evaluate(stored.network, points.coordinates()));
    answer.line(verdict(comparison, points));
    run.finish(certificate, std::move(answer));
    return junit.conclude("compare",
                          {{outputs_path + " is a " + *precision + " run of " + net.path,
                            outcome_of(passed), verdict(comparison, points) + "; " + worst}});
  }
};

void declare_compare(Command& command) {
  const auto self = std::make_shared<CompareCommand>();
  self->net.declare(command);
  self->data.declare(command);
  command.argument("OUTPUTS", self->outputs_path,
                   "Another program's outputs, a row for each point");
  command.choice("--precision", self->precision, {"float32", "float64"},
                 "The precision of that program (required)");
  self->junit.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration compare_command("compare", "Test a float run of a network against the exact one",
                                   declare_compare);

}  // namespace
}  // namespace hullproof::cli
