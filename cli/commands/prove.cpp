#include "cascade_text.hpp"
#include "evidence_text.hpp"
#include "export_option.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/run/input_error.hpp"
#include "options.hpp"

namespace hullproof::cli {
namespace {

void describe_failed_hypothesis(const Document& answer, Text& text) {
  if (const Document radius = answer["refuted_radius"]) {
    text.line("hypothesis-fails: no classifier is right within {} of every point", radius);
  } else if (answer["theorem"].count() == 2) {
    text.line("hypothesis-fails: Theorem 2 needs convexly separable classes");
  } else {
    const Document pair = answer["first_overlap"];
    text.line("hypothesis-fails: Theorem 5 needs separable pairs, and {} overlaps {}; {}",
              text.name(pair["first"]), text.name(pair["second"]),
              overlap_text(pair["common_point"]));
  }
}

void describe_proof(const Document& answer, Text& text) {
  if (answer["weight_bits"]) return describe_cascade(answer, text);
  if (answer["verdict"] == "not-disjoint") return;
  if (answer["verdict"] == "hypothesis-fails") return describe_failed_hypothesis(answer, text);
  if (answer["verdict"] == "undecided")
    return text.line("undecided: the search was stopped before it had a network");
  const Document units = answer["hidden_units"];
  if (units.size() == 0)
    return text.line("separated: each class is already linearly separable from the rest");
  const std::string layers = units.size() == 1
                                 ? "one layer of " + counted(units[0].count(), "unit")
                                 : fmt::format("two layers of {} and {} units", units[0], units[1]);
  if (!answer["theorem"])
    return text.line("separated: {}, two at each change of label along a line", layers);
  text.line("separated: Theorem {} holds with {}{}", answer["theorem"], layers,
            answer["makes_one_part"] ? ", after which one class is a single part" : "");
}

void describe_hulls(const Document& hulls, const Document& radius, Text& text) {
  if (hulls["proved"].count() < hulls["parts"].count()) return;
  text.line("{} the whole hull of each of {} parts, its class has the largest output",
            radius ? "within " + decimal_or_fraction(radius.number()) + " of" : "on",
            hulls["parts"]);
}

std::string length_words(Towards side, const Rational& square) {
  return bound_text(side, root_towards(side, square, 6));
}

/// Rounded down, so that it is still a lower bound.
std::string share_words(const Rational& part_squared, const Rational& whole_squared) {
  const Rational percent = 100 * root_towards(Towards::below, part_squared / whole_squared, 8);
  return bound_text(Towards::below, decimal_towards(Towards::below, percent, 3)) + "%";
}

void describe_class_distances(const Document& answer, Text& text) {
  if (!answer["weight_bits"]) {
    return text.line(
        "{} are of different classes and {} apart, so a radius must be below half of that",
        lines_text(answer["nearest_lines"]),
        length_words(Towards::above, answer["class_distance_squared"].number()));
  }
  if (answer["margins"])
    text.line("margins, and the distances between the classes that limit them:");
  for (const Document finding : answer["margins"]) {
    if (!finding["margin_squared"]) continue;
    const Rational square = finding["margin_squared"]["lower"].number();
    const Rational limit = finding["class_distance_squared"].number();
    text.line("  {} against {}: {}, which is {} of {}", text.name(finding["first"]),
              text.name(finding["second"]), length_words(Towards::below, square),
              share_words(square, limit), length_words(Towards::above, limit));
  }
}

void describe_new_points(const Document& answer, bool is_tested, Text& text) {
  if (const Document test = answer["test"]) {
    text.uncertified("{} of {} are classified right, or {:.1f}%", test["correct"],
                     counted(test["points"].count(), "test point"),
                     100.0 * test["correct"].count() / test["points"].count());
  } else if (!is_tested && answer["hidden_units"] && !answer["makes_one_part"]) {
    text.line("the proof does not cover accuracy on new points; --test DATA measures that");
  }
}

struct ProveCommand {
  ProveJob job;
  int layers = 2;
  std::optional<std::string> test;
  std::optional<std::string> test_labels;
  ExportOption onnx;
  Run run;

  void declare(Command& command) {
    declare_data(command, job.data);
    declare_classes(command, job.classes);
    declare_effort(command, job.options.effort);
    command.count("--theorem N", job.options.theorem, 2, 6,
                  "The theorem to prove (default: the simplest statement that applies)");
    command.count("--layers N", layers, 1, 2, "Use at most N hidden layers (default: 2)")
        .excludes("--theorem");
    command.flag("--orthogonal", job.orthogonal,
                 "Make the layers orthogonal and bidirectional (Theorem 11)");
    command.flag("--hulls", job.hulls,
                 "Certify the network on the whole hull of each part, not only on the points");
    command.flag("--wide", job.wide,
                 "Seek a wide margin, not few parts; without --orthogonal, certify a radius around "
                 "each hull");
    command.number("--radius R", job.radius,
                   "That radius, in the Euclidean norm (default: at least 0.3 times the distance "
                   "between the classes)");
    command
        .option("--test DATA", test,
                "Measure the accuracy on these points, which are read as DATA is")
        .reads();
    command.option("--test-labels FILE", test_labels, "Their labels, as for --labels").reads();
    onnx.declare(command);
    run.declare(command);
  }

  Exit operator()() {
    job.one_layer = layers == 1;
    if (test_labels && !test) throw InputError("--test-labels needs --test");
    if (test && job.data.reading.labels_file && !test_labels)
      throw InputError("with --labels, --test needs --test-labels FILE");
    if (test)
      job.test.emplace(DataSource{*test, job.data.reading}).reading.labels_file = test_labels;
    return onnx.conclude(run, job, [&](const Document& answer, Text& text) {
      describe_structure(answer, text);
      describe_proof(answer, text);
      if (answer["hulls"]) describe_hulls(answer["hulls"], answer["radius"], text);
      if (answer["nearest_lines"]) describe_class_distances(answer, text);
      describe_new_points(answer, test.has_value(), text);
    });
  }
};

const Registration prove_command("prove",
                                 "Build rectifier layers that make the classes linearly separable",
                                 declare<ProveCommand>);

}  // namespace
}  // namespace hullproof::cli
