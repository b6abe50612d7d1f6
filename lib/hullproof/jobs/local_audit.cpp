#include "hullproof/jobs/local_audit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/distances/audit/file_stretch.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/jobs/audit.hpp"
#include "hullproof/jobs/stretch_steps.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// The activations, and then the output if it is none of them.
std::vector<NamedLayer> layers_of(const StoredGraph& whole, const StoredGraph& file) {
  std::vector<NamedLayer> layers = whole.folded().layers;
  std::erase_if(layers, [&](const NamedLayer& own) {
    return own.is_pool || (file.last_activation != LastActivation::none &&
                           own.name == name_of(file.last_activation));
  });
  const std::size_t last = whole.folded().graph.last();
  if (layers.empty() || layers.back().node != last) layers.push_back({"output", last});
  return layers;
}

std::size_t layer_named(const std::string& name, const std::vector<NamedLayer>& layers) {
  std::vector<std::string> known;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    if (name == std::to_string(k + 1) || name == layers[k].name) return k;
    if (k < 20) known.push_back(fmt::format("{} ({})", k + 1, printable(layers[k].name)));
  }
  throw InputError(fmt::format("{}: {} is no layer; they are {}{}", option("layer"), shown(name),
                               fmt::join(known, ", "), layers.size() > 20 ? ", ..." : ""));
}

/// The first is about the Lipschitz constant.
std::vector<RatioQuestion> questions_of(const LocalAuditJob& job, std::size_t output,
                                        std::size_t layer, std::size_t regions) {
  RatioGoal goal{job.gap.value_or(fraction(1, 20)).get_d(), job.gap || job.max_lipschitz ? SIZE_MAX
                                                            : regions == 1               ? 100'000
                                                                                         : 1024};
  if (job.max_lipschitz)
    goal.wanted = *job.max_lipschitz * (job.measure == Norm::max ? 1 : *job.max_lipschitz);
  std::vector questions = {most_stretch_at(output, job.measure, goal),
                           least_stretch_at(layer, job.measure, regions)};
  if (layer != output)
    questions.push_back(most_stretch_at(
        layer, job.measure,
        {.gap = 0.05, .leaves = regions == 1 ? 64U : 1U, .wants_pair = regions <= 20}));
  return questions;
}

/// Where nearly all units switch, the Euclidean bound for all inputs can be the better one.
void cap_by_whole_network(const Graph& graph, const Budget& budget,
                          std::vector<RegionAudit>& audits, Certificate& certificate) {
  const auto exceeds = [](const RegionAudit& own, const Rational& square) {
    return !own.output.upper || *own.output.upper > square;
  };
  const auto is_loose = [&](const RegionAudit& own) {
    return exceeds(own, 16 * own.output.reached());
  };
  if (graph.is_enclosed() || std::ranges::none_of(audits, is_loose)) return;
  const std::optional<Rational> constant = add_lipschitz_claims(certificate, graph, budget);
  if (!constant) return;
  const Rational square = with_doubts(graph, graph.last(), {0, *constant * *constant}).upper;
  for (RegionAudit& own : audits) {
    if (exceeds(own, square)) own.output.upper = square;
  }
}

std::vector<Expectation> expectations_of(const LocalAuditJob& job, const LocalAuditResult& result,
                                         bool was_stopped) {
  const LocalStretch& output = result.overall.output;
  const std::string constant = "it is " + lipschitz_words({output.reached(), output.upper});
  std::vector<Expectation> all;
  if (job.max_lipschitz) {
    const Rational square = *job.max_lipschitz * *job.max_lipschitz;
    all.push_back(
        {"the Lipschitz constant is at most " + bound_words(Towards::above, *job.max_lipschitz),
         output.reached() > square                 ? Outcome::failed
         : output.upper && *output.upper <= square ? Outcome::met
                                                   : Outcome::undecided,
         constant});
  }
  if (job.expect_injective) {
    const std::optional<bool> injective = result.overall.layer.injective();
    all.push_back({"the layers are injective on the region", outcome_of(injective),
                   !injective
                       ? "no share of a distance is proved to be kept, and no collision was found"
                   : *injective ? "a share of every distance is kept"
                                : "two inputs have one image"});
  }
  if (!all.empty()) return all;
  all.push_back(completion("audit", !was_stopped));
  if (was_stopped) return all;
  if (!output.upper) {
    all[0] = {"audit", Outcome::undecided,
              "no upper bound was found: the network may jump in the region, or too many of its "
              "units may change sides there"};
  } else if (job.gap && result.wide_regions > 0) {
    all[0] = {"audit", Outcome::undecided,
              fmt::format("the bounds stay further apart than the gap in {} of {}",
                          result.wide_regions, counted(result.audits.size(), "region"))};
  }
  return all;
}

}  // namespace

LocalAuditResult run_job(const LocalAuditJob& job, const Control& control) {
  if (job.max_lipschitz && *job.max_lipschitz < 0)
    throw InputError(option("max-lipschitz") + ": the constant cannot be negative");
  if (job.gap && *job.gap <= 0) throw InputError(option("gap") + ": it must be above 0");
  Steps steps(control);
  LocalAuditResult result;
  SharedNetwork file;
  result.network = steps.network(job.network, [&](SharedNetwork read) {
    return whole_network(file = std::move(read), job.scores);
  });
  const Regions& regions = result.regions = read_regions(job.region, *result.network, steps);
  if (const Box first = regions[0].box; regions.size() == 1 && first.least == first.most)
    throw InputError("the region is one input, so it has no distances");
  result.network = steps.within(result.network, regions.bounding_box());
  const RegionSearch search = search_for(*result.network, std::nullopt);
  const std::vector<NamedLayer> layers = layers_of(*result.network, *file);
  const std::size_t chosen =
      job.layer ? layer_named(*job.layer, layers)
                : layers.size() - (layers.size() > 1 && layers.back().name == "output" ? 2 : 1);
  result.layer = {chosen + 1, layers[chosen].name};
  const auto questions = questions_of(job, job.layer ? layers[chosen].node : search.graph().last(),
                                      layers[chosen].node, regions.size());
  static_cast<Certified&>(result) = certified_with_caution([&](Caution caution) {
    const Budget budget = steps.search(seconds_to_check_pairs(control.budget));
    auto findings = enclose_ratios(search, regions, questions, budget, caution);
    const bool was_stopped = budget.exhausted();
    Certificate certificate = certificate_about(regions, search.graph());
    result.audits.assign(regions.size(), {});
    result.wide_regions = 0;
    const Rational widest = 1 + job.gap.value_or(fraction(1, 20));
    for (std::size_t k = 0; k < regions.size(); ++k) {
      RegionAudit& own = result.audits[k];
      for (std::size_t q = 0; q < questions.size(); ++q) {
        add_pair_claims(certificate, regions, k, questions[q].ratio, findings[k][q]);
        note_stretch(questions[q].ratio, findings[k][q], q == 0 ? own.output : own.layer);
      }
      own.leaves = findings[k][0].proof ? findings[k][0].proof->proof.branches : 0;
    }
    if (job.measure == Norm::euclidean && questions[0].ratio.node == search.graph().last())
      cap_by_whole_network(search.graph(), budget.with_grace(), result.audits, certificate);
    for (std::size_t k = 0; k < regions.size(); ++k) {
      RegionAudit& own = result.audits[k];
      if (questions.size() == 2)
        std::tie(own.layer.upper, own.layer.steepest) =
            std::tie(own.output.upper, own.output.steepest);
      result.wide_regions +=
          own.output.upper && *own.output.upper <= widest * widest * own.output.reached() ? 0 : 1;
      if (k == 0) result.overall = {own.output, own.layer};
      result.overall.output.join(own.output);
      result.overall.layer.join(own.layer);
      result.overall.leaves += own.leaves;
    }
    return Steps(steps).certified(std::move(certificate),
                                  expectations_of(job, result, was_stopped));
  });
  return result;
}

}  // namespace hullproof
