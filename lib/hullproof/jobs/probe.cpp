#include "hullproof/jobs/probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/distances/points/sure_findings.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/jobs/file_layers.hpp"
#include "hullproof/jobs/stretch_steps.hpp"
#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

/// The input and each activation, without their findings and depths.
std::vector<ProbedLayer> layers_to_probe(const LayeredGraph& network) {
  std::vector<ProbedLayer> layers = {{{0}, "input", network.graph.inputs(), 0}};
  for (const auto& [name, node, is_pool] : network.layers) {
    if (!is_pool) layers.push_back({{node}, name, network.graph[node].width, 0});
  }
  return layers;
}

/// The node that puts a step's values beside those of another, or else the step's own.
std::size_t joined_output(const Graph& program, const NonlinearStep& step) {
  for (std::size_t v = step.output + 1; v < program.size(); ++v) {
    const std::span<const Operand> read = program[v].operands();
    if (read.size() > 1 && program[v].as<Affine>()->roundings == 0 &&
        std::ranges::count(read, step.output, &Operand::node) > 0) {
      return v;
    }
  }
  return step.output;
}

/// Whether a folded layer joins rectifiers that the file keeps apart.
bool has_parallel_steps(const StoredGraph& stored) {
  std::set<std::size_t> outputs;
  for (const NonlinearStep& step : stored.stepped().steps)
    outputs.insert(joined_output(stored.graph(), step));
  return outputs.size() > stored.folded().layers.size();
}

/// False if it was stopped.
bool bound_nearby(const Graph& graph, const Regions& regions, const Budget& budget,
                  std::vector<ProbedLayer>& layers, Certificate& certificate) {
  std::vector<RatioQuestion> questions;
  for (const ProbedLayer& layer : std::span(layers).subspan(1)) {
    questions.push_back(most_stretch_at(layer.node, Norm::euclidean, {.wants_pair = false}));
    questions.push_back({least_stretch_at(layer.node, Norm::euclidean, regions.size()).ratio,
                         {.wants_pair = false}});
  }
  auto findings = enclose_ratios(RegionSearch(graph), regions, questions, budget, Caution::ample);
  for (std::size_t k = 0; k < regions.size(); ++k) {
    for (std::size_t q = 0; q < questions.size(); q += 2) {
      LocalStretch own;
      for (const std::size_t side : {q, q + 1}) {
        add_pair_claims(certificate, regions, k, questions[side].ratio, findings[k][side]);
        note_stretch(questions[side].ratio, findings[k][side], own);
      }
      std::optional<LocalStretch>& all = layers[1 + q / 2].nearby;
      (all ? *all : all.emplace(own)).join(own);
    }
  }
  return !budget.exhausted();
}

}  // namespace

ProbeResult run_job(const ProbeJob& job, const Control& control) {
  Steps steps(control);
  SharedNetwork stored = with_file_layers(steps.network(job.network));
  Inputs inputs = steps.inputs(job.data, *stored);
  if (has_parallel_steps(*stored))
    stored = std::make_shared<const StoredGraph>(stored->stepped(), false, *stored);
  stored = steps.at(stored, inputs.points);
  require_labels(inputs, job.data.name());
  auto [counts, points, classes] = steps.choose(std::move(inputs.points), job.classes);
  std::optional<Regions> regions;
  if (job.near) regions = regions_near({points, true}, *job.near, *stored, job.data.name());
  if (regions) stored = steps.within(stored, regions->bounding_box());

  const Graph& graph = stored->folded().graph;
  std::vector<ProbedLayer> layers = layers_to_probe(stored->folded());
  std::vector<std::size_t> nodes;
  double seconds = 0;
  for (const ProbedLayer& layer : layers) {
    nodes.push_back(layer.node);
    seconds += seconds_to_evaluate(points, graph.products(layer.node));
  }
  const Budget budget =
      steps.search(seconds + (regions ? seconds_to_check_pairs(control.budget) : 0));
  std::vector<ProbedNode> found = probe(graph, nodes, points, {job.margin, job.errors}, budget);

  Certificate certificate = certificate_about(*stored, points);
  bool complete = true;
  Rational widest = 0;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    ProbedNode& own = static_cast<ProbedNode&>(layers[k]) = std::move(found[k]);
    layers[k].depth = certificate.depth_of(own.node);
    const bool has_margins = std::ranges::all_of(own.findings, has_exact_margin);
    const Rational drift = keep_sure(graph, own.node, points, own.findings, own.errors, budget);
    const bool is_exact = drift == 0 || !graph.is_enclosed(own.node);
    layers[k].is_exact = is_exact;
    if (!is_exact) widest = std::max(widest, drift);
    if (!is_exact && own.distortion) shorten_ratios(*own.distortion);
    add_distances(certificate, points,
                  {layers[k].depth, is_exact ? own.distortion : std::nullopt, own.findings});
    for (std::size_t pair = 0; pair < own.errors.size(); ++pair) {
      const std::optional<ErrorBounds>& bounds = own.errors[pair];
      if (!bounds) continue;
      add_errors(certificate, points, own.findings[pair].question, *bounds, layers[k].depth);
      complete = complete && !bounds->stopped;
    }
    complete = complete && (!job.errors || !own.errors.empty());
    // Points that are all the same have no distortion, so only a stop leaves one missing.
    const bool measured = k == 0 || own.distortion || !budget.exhausted();
    complete = complete && measured && all_decided(own.findings) && (!job.margin || has_margins);
  }
  if (regions) complete = bound_nearby(graph, *regions, budget, layers, certificate) && complete;
  const Expectation whole = completion_of_pairs("probe", complete, widest > 0, budget);
  if (widest > 0) {
    steps.notices.push_back(
        fmt::format("after a curve, values are known only to within {}, so the certificate has no "
                    "ratios of distances there, and no overlaps",
                    bound_text(Towards::above, widest)));
  }
  steps.note_drift(certificate, graph, largest_magnitude(points.coordinates()));
  return {steps.certified(std::move(certificate), {whole}), counts, std::move(points),
          std::move(layers)};
}

}  // namespace hullproof
