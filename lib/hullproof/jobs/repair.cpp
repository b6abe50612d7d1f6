#include "hullproof/jobs/repair.hpp"

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {

RepairResult run_job(const RepairJob& job, const Control& control) {
  // From 1 on, a layer may be singular, and has no one nearest orthogonal layer.
  if (sgn(job.tolerance) < 0 || job.tolerance >= 1)
    throw InputError(option("tolerance") + ": it must be at least 0 and below 1");
  Steps steps(control);
  const SharedNetwork stored = steps.chain(job.network);
  if (stored->input_box) {
    steps.notices.emplace_back(
        "the new network has the file's layers, and does not clip its inputs as the file does");
  }
  std::optional<int> bits;
  if (job.onnx) bits = job.onnx->precision == Precision::float64 ? 53 : 24;
  Repair repair = repair_orthogonality(stored->network(), job.tolerance, bits, control.budget);
  for (RepairedLayer& layer : repair.layers) {
    // The new weights are exact, and their distance from irrational ones is known within the doubt.
    repair.network.layers[layer.index].doubt = 0;
    layer.change += stored->network().layers[layer.index].doubt * layer.original.units.size();
  }
  Certificate certificate = certify(repair);
  std::optional<Exported> onnx = exported(repair.network, nullptr, job.onnx, certificate);
  return {steps.certified(std::move(certificate)), std::move(repair), std::move(onnx)};
}

}  // namespace hullproof
