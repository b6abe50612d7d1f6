#include <fmt/format.h>

#include <memory>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "export_option.hpp"
#include "hullproof/certificate/construction_claims.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/constructions/decision_tree.hpp"
#include "hullproof/exact/numeral.hpp"
#include "structure_text.hpp"

namespace hullproof::cli {
namespace {

std::string widths_text(const Network& network) {
  const std::vector<std::size_t> units = network.hidden_units();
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
  ExportOption onnx;
  RunOptions run;
  Answer answer;

  Exit conclude(const Certificate& certificate, const Network* network,
                const Points* classified = nullptr) {
    Exit status = Exit::answered;
    answer.fields["hidden_units"] =
        network != nullptr ? nlohmann::json(network->hidden_units()) : nullptr;
    if (network != nullptr) {
      status = onnx.write(*network, classified, answer);
    } else if (onnx.path) {
      warn("there is no network, so " + *onnx.path + " is not written");
    }
    run.finish(certificate, std::move(answer));
    return status;
  }

  void compare_with_cascade(const Points& points, std::uint32_t label, const Budget& budget) {
    const Points two = against_the_rest(points, label);
    const Proof proof = prove(two, {}, budget);
    if (!proof.network) return;
    certify(two, proof).check();
    answer.fields["cascade_hidden_units"] = proof.network->hidden_units();
    answer.line("the cascade of `hullproof prove` separates that class with " +
                widths_text(*proof.network));
  }

  /// `obstacle` words what an overlap rules out.
  Exit indicator(decltype(&half_space) build, const char* obstacle) {
    const Budget budget = run.start();
    const Points points = data.read();
    answer.count(points);
    const std::uint32_t label = inside ? points.class_index(*inside) : points.classes() - 1;
    const std::string& name = points.class_names()[label];
    const Indicator result = build(points, label, budget);
    const auto* network = std::get_if<Network>(&result);
    answer.fields["class"] = name;
    answer.fields["verdict"] = network != nullptr ? "constructed" : "impossible";
    if (network != nullptr) {
      answer.line(fmt::format("constructed: {} give exactly 1 on {} and 0 on all other points",
                              widths_text(*network), name));
      if (build == memoriser) compare_with_cascade(points, label, budget);
    } else {
      answer.fields["overlap"] = overlap_fields(points, std::get<Overlap>(result));
      answer.line(fmt::format("impossible: {} {}; {}", name, obstacle,
                              overlap_text(points, std::get<Overlap>(result))));
    }
    return conclude(certify(points, label, result), network);
  }

  Exit table() {
    run.start();
    const Circuit circuit = truth_table(argument);
    answer.count(circuit.table);
    answer.fields["verdict"] = "constructed";
    answer.line(fmt::format("constructed: a layer of {} gives the table exactly",
                            widths_text(circuit.network)));
    return conclude(certify(circuit), &circuit.network);
  }

  Exit tree() {
    const Budget budget = run.start();
    const Points points = data.read();
    answer.count(points);
    const Proof proof = prove_with_tree(points, budget);
    describe_structure(points, proof.structure, answer);
    answer.fields["verdict"] = proof.network ? "constructed" : "impossible";
    if (proof.network) {
      answer.line(
          fmt::format("constructed: the parts are the tree's leaves, and {} classify every point",
                      widths_text(*proof.network)));
    }
    return conclude(certify(points, proof), proof.network ? &*proof.network : nullptr, &points);
  }

  StoredNetwork read_classifier() const {
    StoredNetwork stored = read_network(argument);
    for (const std::string& notice : stored.notices) warn(notice);
    if (stored.input_box)
      warn("the answer is about the network without the clipping of its inputs");
    return stored;
  }

  static std::string output_name(const StoredNetwork& stored, std::size_t output) {
    return stored.class_names.empty() ? fmt::format("output {}", output)
                                      : stored.class_names[output];
  }

  Exit nothing_found(const char* what) {
    answer.fields["verdict"] = "undecided";
    answer.line(fmt::format("undecided: the search met no {}", what));
    run.print(answer);
    return Exit::undecided;
  }

  Exit ray() {
    const Budget budget = run.start();
    const StoredNetwork stored = read_classifier();
    const std::optional<Ray> found = confident_ray(stored.network, budget);
    if (!found) return nothing_found("direction in which one output gains on all others");
    answer.fields.update({{"verdict", "constructed"},
                          {"origin", exact_list(found->origin)},
                          {"direction", exact_list(found->direction)},
                          {"winner", found->winner},
                          {"growth", to_string(found->growth)}});
    answer.line(fmt::format("constructed: no unit changes sign on {} + t {}, t >= 0",
                            coordinates_text(found->origin), coordinates_text(found->direction)));
    answer.line(
        fmt::format("there {} leads all others, and its lead grows with t at a rate of at least {}",
                    output_name(stored, found->winner), describe(found->growth)));
    return conclude(certify(stored.network, *found), &stored.network);
  }

  Exit adversarial() {
    const Budget budget = run.start();
    const StoredNetwork stored = read_classifier();
    const Points points = read_inputs_for(stored, data.path, data.read_options()).points;
    answer.count(points);
    const auto pair = adversarial_pair(stored.network, points.coordinates(), budget);
    if (!pair) return nothing_found("input with another answer than that of a point");
    answer.fields.update({{"verdict", "constructed"},
                          {"line", points.line(pair->row)},
                          {"point", exact_list(pair->point)},
                          {"moved", exact_list(pair->moved)},
                          {"winner", pair->answer},
                          {"moved_winner", pair->moved_answer},
                          {"distance_squared", to_string(pair->distance_squared)}});
    answer.line(fmt::format("constructed: line {}, {}, gives {}", points.line(pair->row),
                            coordinates_text(pair->point), output_name(stored, pair->answer)));
    answer.line(fmt::format("{} gives {}, at the squared distance {}",
                            coordinates_text(pair->moved), output_name(stored, pair->moved_answer),
                            describe(pair->distance_squared)));
    return conclude(certify(stored.network, points, *pair), &stored.network);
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
  const auto add_indicator = [&](const char* name, const char* help, decltype(&half_space) build,
                                 const char* obstacle) {
    Command command = add(name, help, [=] { return self->indicator(build, obstacle); });
    self->data.declare(command);
    command.option("--class NAME", self->inside,
                   "The class that maps to 1 (default: the last in the order of names)");
  };
  add_indicator("half-space", "Two units that give 1 on one class and 0 on the rest", half_space,
                "is not linearly separable from the rest");
  add_indicator("polytope", "An AND of half-spaces around one class", polytope,
                "has a point of another class in its hull");
  add_indicator("memoriser", "An OR of small cubes around the points of one class", memoriser,
                "shares a point with another class");

  add("truth-table", "A Boolean function as one hidden layer", [self] {
    return self->table();
  }).argument("DIGITS", self->argument, "The outputs for s = 0, 1, 2, ...: 0110 is XOR");
  Command tree =
      add("tree", "A decision tree as a DCHD and a network", [self] { return self->tree(); });
  self->data.declare(tree);

  const char* network_help = "A network: ONNX, .nnet, JSON or a certificate";
  add("ray", "A ray on which a network's confidence grows without limit", [self] {
    return self->ray();
  }).argument("NET", self->argument, network_help);
  Command adversarial =
      add("adversarial", "An input near a data point at which a network's answer changes",
          [self] { return self->adversarial(); });
  adversarial.argument("NET", self->argument, network_help);
  self->data.declare(adversarial);
}

const Registration construct_command(
    "construct", "Build a half-space, polytope, memoriser, circuit, tree, ray or adversarial pair",
    declare_construct);

}  // namespace
}  // namespace hullproof::cli
