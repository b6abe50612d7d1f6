#include "hullproof/jobs/probe.hpp"

#include <algorithm>

#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/distances/points/sure_findings.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

/// The input and each rectifier, without their findings.
std::vector<ProbedLayer> layers_to_probe(const StoredGraph& stored) {
  std::vector<ProbedLayer> layers = {{{0}, "input", stored.graph.inputs(), 0}};
  std::vector<std::size_t> ends;
  if (stored.chain) graph_of(*stored.chain, &ends);
  for (const NamedLayer& layer : rectifier_layers(stored)) {
    const std::size_t depth =
        stored.chain ? std::ranges::find(ends, layer.node) - ends.begin() + 1 : layer.node;
    layers.push_back({{layer.node}, layer.name, stored.graph[layer.node].width, depth});
  }
  return layers;
}

/// The node that puts a step's values beside those of another, or else the step's own.
std::size_t joined_output(const Graph& program, const NonlinearStep& step) {
  for (std::size_t v = step.output + 1; v < program.size(); ++v) {
    const std::vector<Operand>& read = program[v].operands;
    if (program[v].roundings == 0 && read.size() > 1 &&
        std::ranges::count(read, step.output, &Operand::node) > 0) {
      return v;
    }
  }
  return step.output;
}

/// Whether a layer of the chain joins rectifiers that the file keeps apart.
bool has_parallel_steps(const StoredGraph& stored) {
  if (!stored.chain) return false;
  std::set<std::size_t> outputs;
  for (const NonlinearStep& step : stored.steps)
    outputs.insert(joined_output(stored.program, step));
  return outputs.size() > stored.layers.size();
}

}  // namespace

ProbeResult run_job(const ProbeJob& job, const Control& control) {
  Steps steps(control);
  SharedNetwork stored = steps.network(job.network);
  Inputs inputs = steps.inputs(job.data, *stored);
  if (has_parallel_steps(*stored))
    stored = std::make_shared<const StoredGraph>(step_by_step(*stored));
  stored = steps.at(stored, inputs.points);
  require_labels(inputs, job.data.name());
  auto [counts, points, classes] = steps.choose(std::move(inputs.points), job.classes);

  std::vector<ProbedLayer> layers = layers_to_probe(*stored);
  std::vector<std::size_t> nodes;
  double seconds = 0;
  for (const ProbedLayer& layer : layers) {
    nodes.push_back(layer.node);
    seconds += seconds_to_evaluate(points, products_up_to(stored->graph, layer.node));
  }
  const Budget budget = steps.search(seconds);
  std::vector<ProbedNode> found =
      probe(stored->graph, nodes, points, {job.margin, job.errors}, budget);

  Certificate certificate = certificate_about(*stored, points);
  bool complete = true;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    ProbedNode& own = static_cast<ProbedNode&>(layers[k]) = std::move(found[k]);
    keep_sure(stored->graph, own.node, points, own.findings, own.errors, budget);
    add_distances(certificate, points, {layers[k].depth, own.distortion, own.findings});
    for (std::size_t pair = 0; pair < own.errors.size(); ++pair) {
      const std::optional<ErrorBounds>& bounds = own.errors[pair];
      if (!bounds) continue;
      add_errors(certificate, points, own.findings[pair].question, *bounds, layers[k].depth);
      complete = complete && !bounds->stopped;
    }
    complete = complete && (!job.errors || !own.errors.empty());
    // Points that are all the same have no distortion, so only a stop leaves one missing.
    const bool measured = k == 0 || own.distortion || !budget.exhausted();
    complete = complete && measured && all_decided(own.findings) &&
               (!job.margin || std::ranges::all_of(own.findings, has_exact_margin));
  }
  steps.note_drift(certificate, stored->graph, largest_magnitude(points.coordinates()));
  return {steps.certified(std::move(certificate), {completion("probe", complete)}), counts,
          std::move(points), std::move(layers)};
}

}  // namespace hullproof
