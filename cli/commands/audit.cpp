#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "audit_answer.hpp"
#include "data_options.hpp"
#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "junit_option.hpp"
#include "network_argument.hpp"

namespace hullproof::cli {
namespace {

struct AuditCommand {
  NetworkArgument net;
  std::optional<std::string> data_path;
  DataOptions data;
  std::optional<std::string> max_lipschitz;
  std::vector<std::string> expect;
  JunitOption junit;
  RunOptions run;

  static std::string first_offender(const Audit& audit, bool orthogonality) {
    for (std::size_t k = 0; k < audit.hidden_layers; ++k) {
      const LayerAudit& layer = audit.layers[k];
      if (orthogonality && !layer.orthogonal()) {
        return fmt::format("layer {} is not {}", k + 1,
                           layer.penalty == 0 ? "bidirectional" : "orthogonal");
      }
      if (!orthogonality && layer.collision) return fmt::format("layer {} has a collision", k + 1);
    }
    return "a layer has neither a positive lower bound nor a known collision";
  }

  std::vector<Expectation> expectations(const Audit& audit,
                                        const std::optional<Rational>& limit) const {
    std::vector<Expectation> all;
    if (limit) {
      all.push_back({"Lipschitz constant at most " + *max_lipschitz,
                     outcome_of(audit.is_lipschitz(*limit)), "it is " + lipschitz_words(audit)});
    }
    for (const std::string& property : expect) {
      const bool orthogonality = lower_case(property) == "orthogonal";
      all.push_back({"every hidden layer " + lower_case(property),
                     outcome_of(orthogonality ? audit.orthogonal() : audit.injective()),
                     first_offender(audit, orthogonality)});
    }
    return all;
  }

  /// False if the budget left a pair of classes undecided.
  static bool audit_points(const StoredNetwork& stored, const Audit& audit, const Inputs& inputs,
                           const Budget& budget, Certificate& certificate, Answer& answer) {
    const Points& points = inputs.points;
    count_inputs(inputs, answer);
    certificate.set_points(points);
    const Coordinates outputs = evaluate(stored.network, points.coordinates());
    if (inputs.labelled) describe_accuracy(stored, points, outputs, answer);
    if (outputs.dimensions() < 2) {
      answer.line("a network with one output has no classes, so there are no radii");
    } else if (const std::optional<Rational> squared = audit.lipschitz_squared_upper()) {
      const Vector radii = certified_radii(outputs, *squared);
      add_radii(certificate, radii);
      describe_radii(points, radii, answer);
    }
    const DepthFindings depths = separate_by_depth(stored.network, points, budget);
    add_depth_findings(certificate, points, depths);
    describe_depths(stored.network, points, depths, answer);
    return std::ranges::all_of(depths, [](const std::vector<Finding>& findings) {
      return std::ranges::all_of(findings, [](const Finding& finding) {
        return finding.separable() || finding.overlapping();
      });
    });
  }

  Exit operator()() const {
    std::optional<Rational> limit;
    if (max_lipschitz) limit = require_number(*max_lipschitz, "--max-lipschitz");
    if (limit && *limit < 0) throw InputError("--max-lipschitz: the constant cannot be negative");
    for (const std::string& property : expect) {
      if (lower_case(property) == "orthogonal" || lower_case(property) == "injective") continue;
      throw InputError("--expect: " + shown(property) + " is not orthogonal or injective");
    }
    const Budget budget = run.start();
    const StoredNetwork stored = net.read();
    std::optional<Inputs> inputs;
    if (data_path) inputs = read_inputs_for(stored, *data_path, data.read_options());

    const Audit audit = audit_network(stored.network, stored.input_box, budget);
    Certificate certificate = certify(stored.network, audit);
    Answer answer;
    describe_audit(stored.network, audit, answer);
    bool complete = audit.lipschitz_squared_upper().has_value();
    if (inputs) complete &= audit_points(stored, audit, *inputs, budget, certificate, answer);

    std::vector<Expectation> asked = expectations(audit, limit);
    for (const auto& [name, outcome, detail] : asked) {
      using enum Expectation::Outcome;
      answer.line(outcome == met
                      ? "PASSED: " + name
                      : fmt::format("{}: {}; {}", outcome == failed ? "FAILED" : "UNDECIDED", name,
                                    detail));
    }
    if (asked.empty()) {
      asked.push_back(
          {"audit", outcome_of(complete ? std::optional(true) : std::nullopt), "the time ran out"});
    }
    run.finish(certificate, std::move(answer));
    return junit.conclude("audit", asked);
  }
};

void declare_audit(Command& command) {
  const auto self = std::make_shared<AuditCommand>();
  self->net.declare(command);
  command.option("DATA,--data FILE", self->data_path,
                 "Points, for certified radii and the layer that separates each pair of classes");
  self->data.declare_options(command);
  command.option("--max-lipschitz L", self->max_lipschitz,
                 "Exit with 0 if L is proved to bound the constant, 1 if it is refuted, else 3");
  command.option("--expect orthogonal|injective", self->expect,
                 "The same for a property of every layer before the read-out");
  self->junit.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration audit_command("audit", "Bound what a network's layers do to distances",
                                 declare_audit);

}  // namespace
}  // namespace hullproof::cli
