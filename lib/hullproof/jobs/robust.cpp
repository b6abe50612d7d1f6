#include "hullproof/jobs/robust.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "hullproof/jobs/region_reading.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/robust_run.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

ClassOutputs outputs_of(const RobustJob& job, const Inputs& inputs, const StoredGraph& stored) {
  if (stored.outputs() < 2)
    throw InputError("the network has one output, and a class needs one of its own; " +
                     option("tolerance", "T") + " takes a regression, and verify any property");
  require_labels(inputs, job.data.name());
  return Steps::match(stored, job.output_classes, inputs.points, job.data.name());
}

Nearness nearness_of(const RobustJob& job) {
  Nearness near{job.eps_by_column, job.range_by_column, job.norm, job.hulls};
  if (near.eps.empty()) near.eps = {{"", job.eps}};
  if (near.range.empty() && job.range) near.range = {{"", *job.range}};
  return near;
}

void require_tolerable(const RobustJob& job) {
  if (*job.tolerance < 0) throw InputError(option("tolerance") + ": it cannot be negative");
  if (job.hulls || job.resume || !job.output_classes.empty()) {
    throw InputError(fmt::format("{} does not go with {}", option("tolerance"),
                                 option(job.hulls    ? "hulls"
                                        : job.resume ? "resume"
                                                     : "output-classes")));
  }
}

/// A proof in real arithmetic does not settle a question about float runs.
void withhold_proofs(std::vector<RobustFinding>& findings) {
  for (RobustFinding& finding : findings) {
    finding.safe_within.reset();
    if (finding.verdict == Robustness::robust) finding.verdict = Robustness::undecided;
  }
}

std::vector<Expectation> expectations_of(const RobustJob& job, const RobustResult& result,
                                         bool is_whole, const FloatRuns& runs,
                                         const std::optional<std::string>& undefined) {
  const std::size_t undecided = result.count(Robustness::undecided);
  std::vector<Expectation> expectations = {completion("robust", is_whole && undecided == 0)};
  if (is_whole && undecided > 0)
    expectations[0].detail = runs.obstacle.value_or(undefined.value_or(
        std::string(job.tolerance ? "somewhere the tolerance holds " : "somewhere a class holds ") +
        within_rounding_words(*result.network, runs.covered)));
  if (!job.expect_robust) return expectations;
  const std::size_t wrong = result.findings.size() - result.count(Robustness::robust) - undecided;
  expectations.push_back(
      {job.hulls ? "every class is robust" : "every point is robust",
       wrong > 0       ? Outcome::failed
       : undecided > 0 ? Outcome::undecided
                       : Outcome::met,
       fmt::format("{} of {} not, {} undecided", wrong, result.findings.size(), undecided)});
  return expectations;
}

}  // namespace

const char* name_of(Robustness verdict) {
  constexpr std::array names = {"robust", "broken", "misclassified", "undecided"};
  return names[static_cast<std::size_t>(verdict)];
}

void RobustJob::take(const Nearness& near) {
  const auto is_one = [](const auto& values) {
    return values.size() == 1 && values[0].first.empty();
  };
  if (is_one(near.eps)) {
    eps = near.eps[0].second;
  } else {
    eps_by_column = near.eps;
  }
  range_by_column = near.range;
  norm = near.norm;
  hulls = near.hulls;
}

std::size_t RobustResult::count(Robustness verdict) const {
  return std::ranges::count(findings, verdict, &RobustFinding::verdict);
}

std::pair<Rational, Rational> RobustResult::certified_accuracy() const {
  const std::size_t least = count(Robustness::robust);
  return {fraction(least, findings.size()),
          fraction(least + count(Robustness::undecided), findings.size())};
}

RobustResult run_job(const RobustJob& job, const Control& control) {
  if (job.eps < 0) throw InputError("eps must not be negative");
  if (job.tolerance) require_tolerable(job);
  Steps steps(control);
  SharedNetwork stored = steps.network(job.network, [&](SharedNetwork file) {
    if (job.precision) file = network_for_runs(std::move(file), job.scores, job.ulps);
    return job.tolerance ? whole_network(std::move(file), job.scores) : file;
  });
  Inputs inputs = steps.inputs(job.data, *stored);
  const ClassOutputs matching = job.tolerance ? ClassOutputs() : outputs_of(job, inputs, *stored);
  const Regions regions = regions_near(std::move(inputs), nearness_of(job), *stored,
                                       job.data.name(), job.radius ? 1'000'000 : 1);
  const Points& points = regions.inputs.value().points;
  if (stored->input_box)
    stored = steps.within(stored, job.radius ? regions.how.range : regions.bounding_box());
  const FloatRuns runs = runs_to_cover(*stored, job.precision, job.scores, steps);
  const RegionSearch search = search_for(*stored, runs.covered);
  RobustRun run(job, search, regions, matching.outputs, control.cluster);
  if (job.resume) run.resume(*job.resume);
  RobustResult result{{}, stored, points, {}, matching, runs.covered, regions.inputs->labelled};
  for (bool has_room = true;;) {
    try {
      // First, so that the search gets the time and the memory that a long file leaves.
      Certificate subject = run.subject();
      // The run itself leaves time for the proofs that it finds in this process.
      const double spared =
          seconds_to_check_regions(control.budget) * (control.cluster ? 1.5 : 0.4);
      run.use_lipschitz_bound(subject, steps.search(spared));
      if (has_room) run.search(steps.search(spared));
      result.findings = run.findings();
      if (runs.obstacle) withhold_proofs(result.findings);
      static_cast<Certified&>(result) = Steps(steps).certified(
          run.with_unfinished(run.with_claims(std::move(subject), run.all())),
          expectations_of(job, result, run.is_whole(), runs, run.undefined()));
      break;
    } catch (const Rejected&) {
      if (!run.distrust(run.all())) throw;
    } catch (const OutsideDomain&) {
      // This throws the same with the number of the point.
      evaluate(search.graph(), points.coordinates());
      throw;
    } catch (const std::bad_alloc&) {
      note_memory_shortage();
      has_room = false;
      if (!run.forget_half()) throw;
    }
  }
  run.give_counterexamples(result.findings);
  for (RobustFinding& finding : result.findings) {
    if (finding.counterexample && !job.scores) give_file_outputs(*stored, *finding.counterexample);
  }
  return result;
}

}  // namespace hullproof
