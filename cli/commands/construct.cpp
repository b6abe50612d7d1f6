#include "hullproof/jobs/construct.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "export_option.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "network_text.hpp"
#include "region_text.hpp"
#include "structure_text.hpp"

namespace hullproof::cli {
namespace {

std::string widths_text(const std::vector<std::size_t>& units) {
  if (units.empty()) return "no hidden layer";
  return fmt::format("{} hidden unit{}", fmt::join(units, " + "),
                     units == std::vector<std::size_t>{1} ? "" : "s");
}

std::string coordinates_text(const Vector& point) {
  if (point.size() > 8) return fmt::format("({} coordinates; see --json)", point.size());
  std::vector<std::string> texts;
  for (const Rational& value : point) {
    const std::string exact = decimal_or_fraction(value);
    texts.push_back(exact.size() <= 12 ? exact : approximate(value) + "...");
  }
  return fmt::format("({})", fmt::join(texts, ", "));
}

/// The options of all the constructions; each declares those that it uses.
struct Construct {
  std::string argument;
  DataOptions data;
  std::optional<std::string> inside;
  std::optional<std::string> range;
  ExportOption onnx;
  Run run;
  Answer answer;

  Exit conclude(const Constructed& result, const Network* network, const Points* points = nullptr) {
    answer.fields["hidden_units"] =
        network != nullptr ? nlohmann::json(network->hidden_units()) : nullptr;
    return onnx.finish(run, result, network != nullptr, result.onnx, points, std::move(answer));
  }

  /// `obstacle` words what an overlap rules out.
  Exit indicator(IndicatorJob::Shape shape, const char* obstacle) {
    const IndicatorResult result = run(IndicatorJob{data.source(), shape, inside, onnx.options()});
    const Points& points = result.points;
    answer.count(Counts(points));
    const std::string name = printable(points.class_names())[result.label];
    const auto* network = std::get_if<Network>(&result.indicator);
    answer.fields["class"] = points.class_names()[result.label];
    answer.fields["verdict"] = network != nullptr ? "constructed" : "impossible";
    if (network != nullptr) {
      answer.line(fmt::format("constructed: {} give exactly 1 on {} and 0 on all other points",
                              widths_text(network->hidden_units()), name));
    } else {
      const auto& overlap = std::get<Overlap>(result.indicator);
      answer.fields["overlap"] = overlap_fields(points, overlap);
      answer.line(
          fmt::format("impossible: {} {}; {}", name, obstacle, overlap_text(points, overlap)));
    }
    if (result.cascade_units) {
      answer.fields["cascade_hidden_units"] = *result.cascade_units;
      answer.uncertified("cascade_hidden_units",
                         "the cascade of `hullproof prove` separates that class with " +
                             widths_text(*result.cascade_units));
    }
    return conclude(result, network);
  }

  Exit table() {
    const TruthTableResult result = run(TruthTableJob{argument, onnx.options()});
    answer.count(Counts(result.circuit.table));
    answer.fields["verdict"] = "constructed";
    answer.line(fmt::format("constructed: a layer of {} gives the table exactly",
                            widths_text(result.circuit.network.hidden_units())));
    return conclude(result, &result.circuit.network);
  }

  Exit tree() {
    const TreeResult result = run(TreeJob{data.source(), onnx.options()});
    const std::optional<Network>& network = result.proof.network;
    answer.count(Counts(result.points));
    describe_structure(result.points, result.proof.structure, answer);
    answer.fields["verdict"] = network ? "constructed" : "impossible";
    if (network) {
      answer.line(
          fmt::format("constructed: the parts are the tree's leaves, and {} classify every point",
                      widths_text(network->hidden_units())));
    }
    return conclude(result, network ? &*network : nullptr, &result.points);
  }

  Exit nothing_found(const Certified& result) {
    answer.fields["verdict"] = "undecided";
    answer.line("undecided: " + result.expectations.at(0).detail);
    return run.finish(result, std::move(answer));
  }

  Exit ray() {
    const RayResult result = run(RayJob{argument, onnx.options()});
    if (!result.ray) return nothing_found(result);
    const auto& [origin, direction, winner, growth] = *result.ray;
    answer.fields.update({{"verdict", "constructed"},
                          {"origin", exact_list(origin)},
                          {"direction", exact_list(direction)},
                          {"winner", winner},
                          {"growth", to_string(growth)}});
    answer.line(fmt::format("constructed: no rectified unit changes sign on {} + t {}, t >= 0",
                            coordinates_text(origin), coordinates_text(direction)));
    answer.line(fmt::format(
        "there {}{} leads all others, and its lead grows with t at a rate of at least {}",
        result.network->gives == FileOutput::scores ? "" : "the score of ",
        output_names(*result.network, "output ")[winner], bound_words(Towards::below, growth)));
    return conclude(result, &result.network->network());
  }

  void describe_range(const std::optional<ValueRange>& kept) {
    answer.fields["range"] = kept ? exact_list({kept->least, kept->most}) : nullptr;
    if (!kept) {
      return answer.line(
          "the search met none within the range of the data; --range LOW,HIGH keeps to a range");
    }
    answer.line(fmt::format("its coordinates stay from {} to {}{}",
                            decimal_or_fraction(kept->least), decimal_or_fraction(kept->most),
                            range ? "" : ", as the data's do; --range LOW,HIGH sets other limits"));
  }

  Exit adversarial() {
    const AdversarialResult result =
        run(AdversarialJob{argument, data.source(), onnx.options(),
                           range ? std::optional(range_named(*range)) : std::nullopt});
    answer.count(Counts(result.points));
    if (!result.pair) return nothing_found(result);
    const AdversarialPair& pair = *result.pair;
    const std::size_t line = result.points.line(pair.row);
    const std::vector<std::string> names = output_names(*result.network, "output ");
    answer.fields.update({{"verdict", "constructed"},
                          {"line", line},
                          {"point", exact_list(pair.point)},
                          {"moved", exact_list(pair.moved)},
                          {"winner", pair.answer},
                          {"moved_winner", pair.moved_answer},
                          {"distance_squared", to_string(pair.distance_squared)}});
    answer.line(fmt::format("constructed: line {}, {}, gives {}", line,
                            coordinates_text(pair.point), names[pair.answer]));
    answer.line(fmt::format("{} gives {}, at the squared distance {}", coordinates_text(pair.moved),
                            names[pair.moved_answer], describe(pair.distance_squared)));
    describe_range(result.range);
    return conclude(result, &result.network->network());
  }
};

void declare_construct(Command& parent) {
  const auto self = std::make_shared<Construct>();
  const auto add = [&](const char* name, const char* help, const std::function<Exit()>& action) {
    Command command = parent.subcommand(name, help);
    self->onnx.declare(command);
    self->run.declare(command);
    command.action(action);
    return command;
  };
  using Shape = IndicatorJob::Shape;
  const auto add_indicator = [&](const char* name, const char* help, Shape shape,
                                 const char* obstacle) {
    Command command = add(name, help, [=] { return self->indicator(shape, obstacle); });
    self->data.declare(command);
    command.option("--class NAME", self->inside,
                   "The class that maps to 1 (default: the last in the order of names)");
  };
  add_indicator("half-space", "Two units that give 1 on one class and 0 on the rest",
                Shape::half_space, "is not linearly separable from the rest");
  add_indicator("polytope", "An AND of half-spaces around one class", Shape::polytope,
                "has a point of another class in its hull");
  add_indicator("memoriser", "An OR of small cubes around the points of one class",
                Shape::memoriser, "shares a point with another class");

  add("truth-table", "A Boolean function as one hidden layer", [self] {
    return self->table();
  }).argument("DIGITS", self->argument, "The outputs for s = 0, 1, 2, ...: 0110 is XOR");
  Command tree =
      add("tree", "A decision tree as a DCHD and a network", [self] { return self->tree(); });
  self->data.declare(tree);

  Command ray = add("ray", "A ray on which a network's confidence grows without limit",
                    [self] { return self->ray(); });
  declare_network(ray, self->argument);
  Command adversarial =
      add("adversarial", "An input near a data point at which a network's answer changes",
          [self] { return self->adversarial(); });
  declare_network(adversarial, self->argument);
  self->data.declare(adversarial);
  adversarial.option("--range LOW,HIGH", self->range,
                     "Every coordinate stays within this range (default: that of the data)");
}

const Registration construct_command(
    "construct", "Build a half-space, polytope, memoriser, circuit, tree, ray or adversarial pair",
    declare_construct);

}  // namespace
}  // namespace hullproof::cli
