#include "hullproof/jobs/robust.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "hullproof/audit/point_audit.hpp"
#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/formats/names.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/tasks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

std::vector<std::size_t> outputs_of(const Inputs& inputs, const StoredGraph& stored,
                                    const std::string& name) {
  if (stored.graph.outputs() < 2)
    throw InputError(
        "the network has one output, and a class needs one of its own; verify takes any property");
  require_labels(inputs, name);
  if (auto outputs = outputs_of_classes(inputs.points, stored.class_names, stored.graph.outputs()))
    return std::move(*outputs);
  throw InputError(fmt::format(
      "{}: its labels do not name the network's {} outputs; use {}", name, stored.graph.outputs(),
      stored.class_names.empty() ? "their numbers, from 0"
                                 : fmt::to_string(fmt::join(printable(stored.class_names), ", "))));
}

void require_within(const ValueRange& range, const Points& points, const std::string& name) {
  if (range.least > range.most)
    throw InputError("the range is empty: its low end is above its high end");
  const Integer& denominator = points.coordinates().denominator();
  const Rational least = range.least * denominator;
  const Rational most = range.most * denominator;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const auto [low, high] = std::ranges::minmax(points.coordinates().numerators(row));
    if (least <= low && high <= most) continue;
    throw InputError(fmt::format(
        "{}, line {}: the coordinate {} lies outside the range; --divide N scales the points", name,
        points.line(row), decimal_or_fraction(fraction(low < least ? low : high, denominator))));
  }
}

class RobustRun {
 public:
  RobustRun(const RobustJob& job, const RegionSearch& search, const Points& points,
            std::vector<std::size_t> outputs, const std::optional<Cluster>& cluster)
      : cluster_(cluster),
        job_(job),
        points_(points),
        setting_{search, points.coordinates(), job.norm, job.range},
        how_{job.norm, job.range, std::move(outputs), job.precision} {
    for (std::uint32_t k = 0; k < (job.hulls ? points.classes() : points.size()); ++k) {
      all_.emplace_back(setting_, job.hulls ? points.rows_of(k) : Rows{k},
                        how_.outputs[job.hulls ? k : points.labels()[k]]);
    }
  }

  void test_points(const Graph& folded, const Budget& budget) {
    const Coordinates outputs = evaluate(folded, points_.coordinates(), folded.last(), budget);
    for (Neighbourhood& one : all_) {
      for (std::size_t k = 0; k < one.rows().size(); ++k)
        one.test_point(k, outputs.point(one.rows()[k]));
    }
  }

  void search(const Budget& budget) {
    std::vector<Neighbourhood*> open;
    for (Neighbourhood& one : all_) open.push_back(&one);
    keep_open(open, {Inquiry::Kind::bounds, job_.eps}, budget);
    in_rounds(open, Inquiry::Kind::splitting, budget);
    for (Neighbourhood& one : all_) {
      if (job_.radius && !one.has_wrong_point()) open.push_back(&one);
    }
    in_rounds(open, Inquiry::Kind::radii, budget);
    is_whole_ = open.empty();
  }

  /// Points that are robust at eps get statements of their own, and so do those that are broken.
  Certificate certificate(std::span<const Neighbourhood> some) const {
    Certificate result(points_);
    result.set_graph(setting_.search.graph());
    for (const bool at_eps : {true, false}) {
      std::vector<Around<RegionProof>> proofs;
      std::vector<Around<Witness>> witnesses;
      for (const Neighbourhood& one : some) {
        if (one.safe && (one.safe->first >= job_.eps) == at_eps)
          proofs.push_back({one.rows(), one.safe->first, one.safe->second});
        if (one.broken && (one.broken->first <= job_.eps) == at_eps)
          witnesses.push_back({one.rows(), broken_within(one), one.broken->second});
      }
      add_robust_claims(result, how_, proofs);
      add_broken_claims(result, how_, witnesses);
    }
    return result;
  }

  /// For a run of them that the checker rejects: finds the proofs at fault, by halves. False if one
  /// of those cannot be tried again.
  bool distrust(std::span<Neighbourhood> some) const {
    if (some.size() == 1) return some[0].distrust_proof();
    bool found = false;
    for (const auto half : {some.first(some.size() / 2), some.subspan(some.size() / 2)}) {
      try {
        if (const Certificate own = certificate(half); own.has_claims()) own.check();
      } catch (const Rejected&) {
        if (!distrust(half)) return false;
        found = true;
      }
    }
    return found;
  }

  std::vector<RobustFinding> findings() const {
    std::vector<RobustFinding> result;
    for (const Neighbourhood& one : all_) {
      RobustFinding& own = result.emplace_back();
      own.rows = one.rows();
      if (one.safe) own.safe_within = one.safe->first;
      if (one.broken) {
        own.broken_within = broken_within(one);
        own.counterexample = one.broken->second;
      }
      own.verdict = one.has_wrong_point()                         ? Robustness::misclassified
                    : one.safe && one.safe->first >= job_.eps     ? Robustness::robust
                    : one.broken && one.broken->first <= job_.eps ? Robustness::broken
                                                                  : Robustness::undecided;
    }
    return result;
  }

  std::span<Neighbourhood> all() { return all_; }
  bool is_whole() const { return is_whole_; }

 private:
  Rational broken_within(const Neighbourhood& one) const {
    return job_.radius || one.has_wrong_point() ? one.broken.value().first : job_.eps;
  }

  void keep_open(std::vector<Neighbourhood*>& open, const Inquiry& inquiry,
                 const Budget& budget) const {
    if (cluster_) return settle_on(*cluster_, setting_, open, inquiry, budget);
    constexpr std::array steps = {"bounds", "splitting", "radii"};
    const Budget quiet = budget.quiet();
    std::atomic<std::size_t> left = open.size();
    parallel_for(open.size(), [&](std::size_t k) {
      if (open[k]->settle(inquiry, quiet)) open[k] = nullptr;
      budget.progress(fmt::format("{}: {} to go", steps[static_cast<int>(inquiry.kind)], --left));
    });
    std::erase(open, nullptr);
  }

  /// So that a hard point does not use up the time of easier ones. A question starts afresh in each
  /// round, which wastes a seventh of its time at most.
  void in_rounds(std::vector<Neighbourhood*>& open, Inquiry::Kind kind,
                 const Budget& budget) const {
    for (double seconds = 0.5; !open.empty() && !budget.exhausted(); seconds *= 8)
      keep_open(open, {kind, job_.eps, seconds}, budget);
  }

  const std::optional<Cluster>& cluster_;
  const RobustJob& job_;
  const Points& points_;
  Neighbourhood::Setting setting_;
  Neighbourhoods how_;
  std::vector<Neighbourhood> all_;
  bool is_whole_ = false;
};

std::vector<Expectation> expectations_of(const RobustJob& job, const RobustResult& result,
                                         bool is_whole) {
  const std::size_t undecided = result.count(Robustness::undecided);
  std::vector<Expectation> expectations = {completion("robust", is_whole && undecided == 0)};
  if (is_whole && undecided > 0)
    expectations[0].detail = job.precision
                                 ? "some lead by less than the bound on a float run's errors"
                                 : "some balls are within rounding of touching another class";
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

std::size_t RobustResult::count(Robustness verdict) const {
  return std::ranges::count(findings, verdict, &RobustFinding::verdict);
}

RobustResult run_job(const RobustJob& job, const Control& control) {
  if (job.eps < 0) throw InputError("eps must not be negative");
  Steps steps(control);
  const SharedNetwork stored = steps.network(job.network);
  const Inputs inputs = steps.inputs(job.data, *stored);
  const Points& points = inputs.points;
  std::vector<std::size_t> outputs = outputs_of(inputs, *stored, job.data.name());
  if (job.range) require_within(*job.range, points, job.data.name());
  if (stored->input_box)
    note_clipping(*stored, region_around(points.coordinates(), job.eps, job.norm, job.range).box,
                  steps);
  const RegionSearch search = search_for(*stored, job.precision);
  RobustRun run(job, search, points, std::move(outputs), control.cluster);
  run.test_points(stored->graph, control.budget);
  while (true) {
    // Most points need no search, and their check takes about as long as their bounds.
    run.search(steps.search(seconds_to_check_regions(control.budget) * 1.5));
    RobustResult result{{}, stored, points, run.findings()};
    try {
      static_cast<Certified&>(result) = Steps(steps).certified(
          run.certificate(run.all()), expectations_of(job, result, run.is_whole()));
      return result;
    } catch (const Rejected&) {
      if (!run.distrust(run.all())) throw;
    }
  }
}

}  // namespace hullproof
