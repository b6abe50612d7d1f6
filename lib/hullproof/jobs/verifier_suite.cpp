#include "hullproof/jobs/verifier_suite.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/jobs/verify.hpp"
#include "hullproof/testing/solvers/verifier_suite.hpp"

namespace hullproof {

VerifierSuiteResult run_job(const VerifierSuiteJob& job, const Control& control) {
  // Far more than these small networks need, and room for a verifier to start.
  constexpr int seconds = 60;
  const Steps steps(control);
  VerifierSuiteResult result;
  std::string list;
  std::string expected = "network,property,verdict\n";
  for (auto& [name, network, text, ending] :
       verifier_suite(job.precision, job.count, control.budget.seed)) {
    control.budget.progress("deciding " + name);
    InputFile file(name + ".vnnlib", text);
    const Property property = read_vnnlib(file, network.inputs(), network.outputs());
    const std::string& model = result.files[name + ".onnx"] =
        onnx_bytes(network, job.precision, {}, ending);
    StoredGraph stored = ending.empty() ? stored_graph(network) : read_onnx_graph(model, {});
    const VerifyResult truth = run_job(
        VerifyJob{std::make_shared<StoredGraph>(std::move(stored)), property}, {control.budget});
    if (!truth.holds) throw OutOfTime();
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
