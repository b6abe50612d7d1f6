#include <fmt/format.h>

#include <memory>

#include "distance_text.hpp"
#include "evidence_text.hpp"
#include "export_option.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/constructions/one_layer.hpp"
#include "search_options.hpp"
#include "structure_text.hpp"

namespace hullproof::cli {
namespace {

std::string conclusion(const Points& points, const Proof& proof) {
  if (proof.verdict == Proof::Verdict::undecided) {
    return "undecided: the search was stopped before it had a network";
  }
  if (proof.verdict == Proof::Verdict::hypothesis_fails) {
    if (proof.theorem == 2) return "hypothesis-fails: Theorem 2 needs convexly separable classes";
    const Finding& finding = *proof.structure.first_overlap();
    return fmt::format("hypothesis-fails: Theorem 5 needs separable pairs, and {} overlaps {}; {}",
                       points.class_names()[finding.question.first],
                       points.class_names()[*finding.question.second],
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

struct Prove {
  SearchOptions search;
  RunOptions run;
  ExportOption onnx;
  std::optional<std::uint64_t> theorem;
  std::optional<std::uint64_t> layers;
  bool orthogonal = false;

  Exit operator()() const {
    const Budget budget = run.start();
    Answer answer;
    const Points points = search.read(answer);
    const double effort = search.effort.value_or(1);
    Proof proof = layers == 1 ? prove_with_one_layer(points, effort, budget)
                              : prove(points, {theorem, effort}, budget);
    describe_structure(points, proof.structure, answer);
    if (const auto cascade = orthogonal ? orthogonalize(proof, points, budget) : std::nullopt) {
      return finish_orthogonal(points, *cascade, proof.structure, onnx, run, answer);
    }
    answer.fields["verdict"] = verdict_name(proof.verdict);
    answer.fields["theorem"] = proof.theorem ? nlohmann::json(*proof.theorem) : nullptr;
    answer.fields["hidden_units"] =
        proof.network ? nlohmann::json(proof.network->hidden_units()) : nullptr;
    if (proof.verdict != Proof::Verdict::not_disjoint) answer.line(conclusion(points, proof));
    Exit status = proof.verdict == Proof::Verdict::undecided ? Exit::undecided : Exit::answered;
    if (proof.network) {
      status = onnx.write(*proof.network, proof.images ? nullptr : &points, answer);
    } else if (onnx.path) {
      warn("there is no network, so " + *onnx.path + " is not written");
    }
    run.finish(certify(points, proof), std::move(answer));
    return status;
  }
};

void declare_prove(Command& command) {
  const auto self = std::make_shared<Prove>();
  self->search.declare(command);
  command.option("--theorem N", self->theorem, 2, 6,
                 "The theorem to prove (default: the simplest statement that applies)");
  command.option("--layers N", self->layers, 1, 2, "Use at most N hidden layers (default: 2)");
  command.exclusive("--theorem", "--layers");
  command.flag("--orthogonal", self->orthogonal,
               "Make the layers orthogonal and bidirectional (Theorem 11)");
  self->onnx.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration prove_command("prove",
                                 "Build rectifier layers that make the classes linearly separable",
                                 declare_prove);

}  // namespace
}  // namespace hullproof::cli
