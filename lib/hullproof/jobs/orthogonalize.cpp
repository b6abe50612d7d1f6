#include "hullproof/jobs/orthogonalize.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// The new network is a classifier of its own, so it starts from the weights as they are listed.
Network in_order_of_classes(Network network, const std::vector<std::string>& output_names,
                            const Points& points) {
  for (Layer& layer : network.layers) layer.doubt = 0;
  std::vector<Unit>& outputs = network.layers.back().units;
  if (outputs.size() != points.classes()) return network;
  const std::vector<Unit> given = outputs;
  const ClassOutputs matching =
      outputs_of_classes(points.class_names(), output_names, given.size());
  for (std::size_t k = 0; k < given.size(); ++k) outputs[k] = given[matching.outputs[k]];
  return network;
}

std::string needs_points() {
  return "a network alone has no points; give them with " + option("data", "FILE");
}

Certificate certificate_with_points(const std::string& path) {
  try {
    Certificate certificate = load_certificate(path);
    if (has_points(certificate)) return certificate;
  } catch (const Rejected&) {
    // A pipe cannot be read again to see what it was.
    if (!std::filesystem::is_regular_file(path)) throw;
    if (InputFile(path).bytes().find("\"claims\"") != std::string_view::npos) throw;
  }
  throw InputError(path + ": " + needs_points());
}

std::pair<Network, Points> classifier_of(const OrthogonalizeJob& job, Steps& steps) {
  if (job.data) {
    const SharedNetwork stored = steps.chain(job.network);
    Points points = steps.inputs(*job.data, *stored).points;
    const auto& names = job.output_classes.empty() ? stored->class_names : job.output_classes;
    return {in_order_of_classes(stored->network(), names, points), std::move(points)};
  }
  const auto* path = std::get_if<std::string>(&job.network);
  if (path == nullptr) throw InputError(needs_points());
  const Certificate certificate = certificate_with_points(*path);
  Points points = decode_points(certificate);
  return {in_order_of_classes(decode_network(certificate),
                              certificate.document().at("points").at("classes"), points),
          std::move(points)};
}

}  // namespace

OrthogonalizeResult run_job(const OrthogonalizeJob& job, const Control& control) {
  Steps steps(control);
  auto [network, points] = classifier_of(job, steps);
  OrthogonalCascade cascade =
      orthogonalize(network, points, steps.search(seconds_to_finish_orthogonal(points)));
  Certificate certificate = certify(points, cascade);
  std::optional<Exported> onnx =
      exported(cascade.network, &points, job.onnx, certificate, control.budget);
  Certified certified = steps.certified(std::move(certificate),
                                        {completion("orthogonalize", !onnx || onnx->is_whole)});
  return {std::move(certified), std::move(points), std::move(cascade), std::move(onnx)};
}

}  // namespace hullproof
