#include "hullproof/jobs/prove.hpp"

#include <fmt/format.h>

#include "data_options.hpp"
#include "distance_text.hpp"
#include "evidence_text.hpp"
#include "export_option.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"
#include "structure_text.hpp"
#include "wide_text.hpp"

namespace hullproof::cli {
namespace {

std::string conclusion(const Points& points, const Proof& proof) {
  if (proof.verdict == Proof::Verdict::undecided) {
    return "undecided: the search was stopped before it had a network";
  }
  if (proof.verdict == Proof::Verdict::hypothesis_fails) {
    if (proof.theorem == 2) return "hypothesis-fails: Theorem 2 needs convexly separable classes";
    const Finding& finding = *proof.structure.first_overlap();
    const std::vector<std::string> names = printable(points.class_names());
    return fmt::format("hypothesis-fails: Theorem 5 needs separable pairs, and {} overlaps {}; {}",
                       names[finding.question.first], names[*finding.question.second],
                       overlap_text(points, std::get<Overlap>(finding.separation)));
  }
  const std::vector<std::size_t> units = proof.network->hidden_units();
  if (units.empty()) return "separated: each class is already linearly separable from the rest";
  const std::string layers = units.size() == 1
                                 ? "one layer of " + counted(units[0], "unit")
                                 : fmt::format("two layers of {} and {} units", units[0], units[1]);
  if (!proof.theorem) return "separated: " + layers + ", two at each change of label along a line";
  return fmt::format("separated: Theorem {} holds with {}{}", *proof.theorem, layers,
                     proof.images ? ", after which one class is a single part" : "");
}

void describe_proof(const Points& points, const Proof& proof, Answer& answer) {
  answer.fields["verdict"] = verdict_name(proof.verdict);
  answer.fields["theorem"] = proof.theorem ? nlohmann::json(*proof.theorem) : nullptr;
  answer.fields["hidden_units"] =
      proof.network ? nlohmann::json(proof.network->hidden_units()) : nullptr;
  if (proof.verdict != Proof::Verdict::not_disjoint) answer.line(conclusion(points, proof));
}

void describe_refuted(const Rational& radius, Answer& answer) {
  answer.fields.update({{"verdict", "hypothesis-fails"},
                        {"theorem", nullptr},
                        {"hidden_units", nullptr},
                        {"radius", nullptr}});
  answer.line(fmt::format("hypothesis-fails: no classifier is right within {} of every point",
                          decimal_or_fraction(radius)));
}

void describe_hulls(const HullCount& hulls, const std::optional<Rational>& radius, Answer& answer) {
  answer.fields["hulls"] = {{"parts", hulls.parts}, {"proved", hulls.proved}};
  if (radius) answer.fields["radius"] = nullptr;
  if (hulls.proved < hulls.parts) return;
  if (radius) answer.fields["radius"] = to_string(*radius);
  answer.line(fmt::format("{} the whole hull of each of {} parts, its class has the largest output",
                          radius ? "within " + decimal_or_fraction(*radius) + " of" : "on",
                          hulls.parts));
}

struct ProveCommand {
  DataOptions data;
  PartOptions parts;
  std::optional<std::uint64_t> theorem;
  std::optional<std::uint64_t> layers;
  bool orthogonal = false;
  bool hulls = false;
  bool wide = false;
  std::optional<std::string> radius;
  std::optional<std::string> test;
  std::optional<std::string> test_labels;
  ExportOption onnx;
  Run run;

  void declare(Command& command) {
    data.declare(command);
    parts.declare(command);
    command.option("--theorem N", theorem, 2, 6,
                   "The theorem to prove (default: the simplest statement that applies)");
    command.option("--layers N", layers, 1, 2, "Use at most N hidden layers (default: 2)");
    command.exclusive("--theorem", "--layers");
    command.flag("--orthogonal", orthogonal,
                 "Make the layers orthogonal and bidirectional (Theorem 11)");
    command.flag("--hulls", hulls,
                 "Certify the network on the whole hull of each part, not only on the points");
    command.flag("--wide", wide,
                 "Seek a wide margin, not few parts; without --orthogonal, certify a radius around "
                 "each hull");
    command.option("--radius R", radius,
                   "That radius, in the Euclidean norm (default: at least 0.3 times the distance "
                   "between the classes)");
    command.option("--test DATA", test,
                   "Measure the accuracy on these points, which are read as DATA is");
    command.reads("--test");
    command.option("--test-labels FILE", test_labels, "Their labels, as for --labels");
    command.reads("--test-labels");
    onnx.declare(command);
    run.declare(command);
  }

  ProveJob job() const {
    const ProofOptions options{theorem, static_cast<double>(parts.effort.value_or(1))};
    ProveJob job{data.source(), parts.classes,  options, layers == 1,
                 orthogonal,    onnx.options(), hulls,   wide};
    if (radius) job.radius = require_number(*radius, "--radius");
    if (test_labels && !test) throw InputError("--test-labels needs --test");
    if (!test) return job;
    if (job.data.reading.labels_file && !test_labels)
      throw InputError("with --labels, --test needs --test-labels FILE");
    job.test = DataSource{*test, job.data.reading};
    job.test->reading.labels_file = test_labels;
    return job;
  }

  Exit operator()() {
    const ProveResult result = run(job());
    Answer answer;
    answer.count(result.counts);
    describe_structure(result.points, result.proof.structure, answer);
    if (result.cascade) {
      describe_cascade(result.points, *result.cascade, answer);
    } else if (result.radius && result.proof.verdict == Proof::Verdict::hypothesis_fails) {
      describe_refuted(*result.radius, answer);
    } else {
      describe_proof(result.points, result.proof, answer);
    }
    if (result.hulls) describe_hulls(*result.hulls, result.radius, answer);
    if (result.distances) describe_class_distances(result, answer);
    describe_new_points(result, test.has_value(), answer);
    return onnx.finish(run, result, result.cascade || result.proof.network, result.onnx,
                       &result.points, std::move(answer));
  }
};

const Registration prove_command("prove",
                                 "Build rectifier layers that make the classes linearly separable",
                                 declare<ProveCommand>);

}  // namespace
}  // namespace hullproof::cli
