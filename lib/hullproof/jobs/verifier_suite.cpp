#include "hullproof/jobs/verifier_suite.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/jobs/verify.hpp"
#include "hullproof/testing/solvers/verifier_suite.hpp"

namespace hullproof {
namespace {

/// The instances are built to mislead floats, on which `verify` starts. They have so few units that
/// linear programs in fractions prove them at once. Nothing if the property does not hold.
std::optional<VerifyResult> proved_in_fractions(const StoredGraph& stored, const Property& property,
                                                const Budget& budget) {
  const RegionSearch search = search_for(stored, std::nullopt);
  VerifyResult result{{}, property, true};
  for (const Query& query : property.queries) {
    const RegionOutcome outcome = search.decide({query.box}, query.cases, budget, Caution::exact);
    const auto* proof = std::get_if<RegionProof>(&outcome);
    if (proof == nullptr) return std::nullopt;
    result.certificate.add(region_claim(query, *proof, std::nullopt));
  }
  result.certificate.set_graph(search.graph());
  result.certificate.check();
  return result;
}

/// For a family with a last curve, whose one box holds the summit, if the search has missed that.
VerifyResult violated_at(const Vector& summit, const SharedNetwork& stored,
                         const Property& property, const Budget& budget) {
  Property at_summit = property;
  at_summit.queries.at(0).box = {summit, summit};
  VerifyResult result = run_job(VerifyJob{stored, at_summit}, {budget});
  if (!result.counterexample) throw OutOfTime();
  Query& query = result.property.queries.at(0);
  query.box = property.queries[0].box;
  Certificate whole;
  whole.set_graph(decode_graph(result.certificate));
  whole.add(counterexample_claim(query, *result.counterexample, std::nullopt));
  whole.check();
  result.certificate = std::move(whole);
  return result;
}

VerifyResult truth_of(const PropertyInstance& instance, const SharedNetwork& stored,
                      const Property& property, const Budget& budget) {
  if (instance.ending.empty()) {
    if (auto proved = proved_in_fractions(*stored, property, budget)) return std::move(*proved);
  }
  VerifyResult result = run_job(VerifyJob{stored, property}, {budget});
  if (result.holds) return result;
  budget.poll();
  if (instance.ending.empty()) throw OutOfTime();
  // The graph of a file stops before a last Sigmoid, which only `verify` bridges.
  if (stored->last_activation == LastActivation::none) {
    if (auto proved = proved_in_fractions(*stored, property, budget)) return std::move(*proved);
  }
  return violated_at(instance.summit, stored, property, budget);
}

}  // namespace

VerifierSuiteResult run_job(const VerifierSuiteJob& job, const Control& control) {
  // Far more than these small networks need, and room for a verifier to start.
  constexpr int seconds = 60;
  const Steps steps(control);
  VerifierSuiteResult result;
  result.checker = control.checker();
  std::string list;
  std::string expected = "network,property,verdict\n";
  for (const PropertyInstance& instance :
       verifier_suite(job.precision, job.count, control.budget.seed)) {
    const auto& [name, network, text, ending, summit] = instance;
    control.budget.progress("deciding " + name);
    InputFile file(name + ".vnnlib", text);
    const Property property = read_vnnlib(file, network.inputs(), network.outputs());
    const std::string& model = result.files[name + ".onnx"] =
        onnx_bytes(network, job.precision, {}, ending);
    const SharedNetwork stored = std::make_shared<StoredGraph>(
        ending.empty() ? stored_graph(network) : read_onnx_graph(model, {}));
    const VerifyResult truth = truth_of(instance, stored, property, control.budget);
    steps.proved_in_lean(truth.certificate);
    result.instances.push_back({name, *truth.holds});
    result.files[name + ".vnnlib"] = text;
    result.files[name + ".json"] = truth.certificate.document().dump(0) + '\n';
    result.files[name + ".result"] = competition_text(truth);
    list += fmt::format("{0}.onnx,{0}.vnnlib,{1}\n", name, seconds);
    expected += fmt::format("{0}.onnx,{0}.vnnlib,{1}\n", name, *truth.holds ? "unsat" : "sat");
  }
  result.files["instances.csv"] = std::move(list);
  result.files["expected.csv"] = std::move(expected);
  return result;
}

}  // namespace hullproof
