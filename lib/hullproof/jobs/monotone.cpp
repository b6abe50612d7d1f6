#include "hullproof/jobs/monotone.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/jobs/ratio_steps.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

std::size_t output_named(const std::string& name, const StoredGraph& stored) {
  for (std::size_t k = 0; k < stored.outputs(); ++k) {
    if (name == std::to_string(k) || lower_case(name) == fmt::format("y_{}", k)) return k;
  }
  const auto found = std::ranges::find(stored.class_names, composed(name), composed);
  if (found != stored.class_names.end()) return found - stored.class_names.begin();
  throw InputError(fmt::format("{}: {} is no output; the network has {}, counted from 0",
                               option("output"), shown(name), counted(stored.outputs(), "output")));
}

RegionVerdict verdict_of(const Graph& graph, const std::vector<RatioQuestion>& questions,
                         std::vector<PairFinding>& findings) {
  RegionVerdict verdict{true};
  for (std::size_t q = 0; q < questions.size(); ++q) {
    std::optional<PairWitness>& pair = findings[q].witness;
    if (pair && (verdict.counterexample || questions[q].ratio.sign() * pair->ratio <= 0))
      pair.reset();
    if (findings[q].proof) verdict.leaves += findings[q].proof->proof.branches;
    if (!findings[q].proof && verdict.holds == true) verdict.holds.reset();
    if (!pair) continue;
    const auto run = [&](const RegionPoint& point) {
      return Witness{point.input, evaluate(graph, point.input), questions[q].ratio.value,
                     point.hull_weights};
    };
    verdict.holds = false;
    verdict.counterexample = {run(pair->inputs[0]), run(pair->inputs[1])};
  }
  return verdict;
}

}  // namespace

MonotoneResult run_job(const MonotoneJob& job, const Control& control) {
  Steps steps(control);
  MonotoneResult result;
  result.network = steps.network(
      job.network, [&](SharedNetwork file) { return whole_network(std::move(file), job.scores); });
  const Regions& regions = result.regions = read_regions(job.region, *result.network, steps);
  result.input = input_named(job.input, regions, result.network->inputs());
  if (job.output) result.output = output_named(*job.output, *result.network);
  for (std::size_t k = 0; k < regions.size(); ++k) {
    if (const Box box = regions[k].box; box.least[result.input] < box.most[result.input]) continue;
    throw InputError(fmt::format("input {} has one value in {} region, so it cannot rise",
                                 result.input, regions.size() == 1 ? "the" : "a"));
  }
  result.network = steps.within(result.network, regions.bounding_box());
  const RegionSearch search = search_for(*result.network, std::nullopt);
  const Graph& graph = search.graph();
  std::vector<RatioQuestion> questions;
  for (std::size_t k = 0; k < graph.outputs(); ++k) {
    if (k != result.output.value_or(k)) continue;
    questions.push_back(
        {{graph.last(), ChangeRatio::Measure::slope, job.decreasing, result.input, k},
         {.leaves = SIZE_MAX, .settles_region = true}});
  }
  static_cast<Certified&>(result) = certified_with_caution([&](Caution caution) {
    const Budget budget = steps.search(seconds_to_check_pairs(control.budget));
    auto findings = enclose_ratios(search, regions, questions, budget, caution);
    Certificate certificate = certificate_about(regions, graph);
    result.verdicts.clear();
    for (std::size_t k = 0; k < regions.size(); ++k) {
      result.verdicts.push_back(verdict_of(graph, questions, findings[k]));
      for (std::size_t q = 0; q < questions.size(); ++q)
        add_pair_claims(certificate, regions, k, questions[q].ratio, findings[k][q]);
    }
    const bool is_told =
        job.expect_holds ||
        std::ranges::count(result.verdicts, std::optional<bool>(), &RegionVerdict::holds) == 0;
    const char* cause =
        budget.exhausted()
            ? stopped_early
            : "somewhere the slope is too near 0 to tell its sign, or the network may jump";
    return Steps(steps).certified(
        std::move(certificate),
        {expectation_of_verdict("monotone", is_told ? result.holds() : std::nullopt,
                                job.expect_holds, cause)});
  });
  return result;
}

}  // namespace hullproof
