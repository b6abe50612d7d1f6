#include "hullproof/jobs/robust.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <new>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/jobs/lipschitz_radii.hpp"
#include "hullproof/jobs/region_reading.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/resumption.hpp"
#include "hullproof/jobs/tasks.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/regions/unfinished.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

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

/// The witnesses of a long file take most of the memory, so a certificate gets no copies of them.
class LentWitnesses {
 public:
  /// A vector that grew would copy them, since GMP's moves may throw.
  explicit LentWitnesses(std::size_t most) { all.reserve(most); }
  LentWitnesses(const LentWitnesses&) = delete;
  ~LentWitnesses() {
    for (std::size_t k = 0; k < owners_.size(); ++k) std::swap(*owners_[k], all[k].evidence);
  }

  void add(Around<Witness> entry, Witness& owner) {
    all.push_back(std::move(entry));
    owners_.push_back(&owner);
    std::swap(owner, all.back().evidence);
  }

  std::vector<Around<Witness>> all;

 private:
  std::vector<Witness*> owners_;
};

class RobustRun {
 public:
  /// A regression has no `outputs`.
  RobustRun(const RobustJob& job, const RegionSearch& search, const Regions& regions,
            std::vector<std::size_t> outputs, const std::optional<Cluster>& cluster)
      : cluster_(cluster),
        job_(job),
        eps_(regions.radius),
        points_(regions.inputs.value().points),
        setting_{search, points_.coordinates(), regions.how, job.tolerance},
        how_{regions.how, std::move(outputs), search.precision()} {
    for (std::uint32_t k = 0; k < regions.size(); ++k)
      all_.emplace_back(setting_, regions.rows(k),
                        job.tolerance ? 0 : how_.outputs[job.hulls ? k : points_.labels()[k]]);
  }

  void resume(const std::string& path) { resume_neighbourhoods(path, subject(), how_, all_); }

  /// Where it can, that adds claims to the subject.
  void use_lipschitz_bound(Certificate& claims, const Budget& budget) {
    const bool applies = how_.how.norm == Norm::euclidean && how_.how.scales.empty() && eps_ > 0 &&
                         !how_.precision && !job_.hulls && !job_.radius && !job_.tolerance;
    if (!applies) return;
    is_kept_ = keep_classes_by_lipschitz(claims, setting_.search.graph(), points_, how_.outputs,
                                         eps_, budget.share(0.5));
    if (std::ranges::count(is_kept_, true) == 0) claims = subject();
  }

  void search(const Budget& whole) {
    Budget budget = whole;
    budget.interrupted = [&] {
      return whole.exhausted() ||
             (whole.deadline && Budget::Clock::now() + time_to_check() >= *whole.deadline);
    };
    std::vector<Neighbourhood*> open;
    for (Neighbourhood& one : all_) {
      if (!is_kept(one)) open.push_back(&one);
    }
    keep_open(open, {Inquiry::Kind::bounds, eps_}, budget);
    in_rounds(open, Inquiry::Kind::splitting, budget);
    for (Neighbourhood& one : all_) {
      if (job_.radius && !one.has_wrong_point()) open.push_back(&one);
    }
    in_rounds(open, Inquiry::Kind::radii, budget);
    is_whole_ = open.empty() && std::ranges::none_of(all_, &Neighbourhood::lacked_memory);
  }

  /// The points and the network, without claims.
  Certificate subject() const {
    Certificate result(points_);
    result.set_graph(setting_.search.graph());
    return result;
  }

  /// Points that are robust at eps get statements of their own, and so do those that are broken.
  Certificate with_claims(Certificate result, std::span<Neighbourhood> some) const {
    if (job_.tolerance) return with_tolerances(std::move(result), some);
    for (const bool at_eps : {true, false}) {
      std::vector<Around<RegionProof>> proofs;
      LentWitnesses witnesses(some.size());
      for (Neighbourhood& one : some) {
        if (one.safe && (one.safe->first >= eps_) == at_eps)
          proofs.push_back({one.rows(), one.safe->first, one.safe->second});
        if (one.broken && (one.broken->first <= eps_) == at_eps)
          witnesses.add({one.rows(), broken_within(one), {}}, one.broken->second);
      }
      add_robust_claims(result, how_, proofs);
      add_broken_claims(result, how_, witnesses.all);
    }
    return result;
  }

  Certificate with_unfinished(Certificate result) const {
    for (std::size_t k = 0; k < all_.size() && !job_.tolerance; ++k) {
      for (const auto& [radius, search] : all_[k].unfinished)
        result.add_unfinished({k, radius, search});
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
        if (const Certificate own = with_claims(subject(), half); own.has_claims()) own.check();
      } catch (const Rejected&) {
        if (!distrust(half)) return false;
        found = true;
      }
    }
    return found;
  }

  /// Makes room for the check, by giving up the later half of the witnesses, or without any, of the
  /// proofs. False if there is nothing to give up.
  bool forget_half() {
    const auto forget = [&](auto Neighbourhood::*kind) {
      const auto is_there = [&](const Neighbourhood& one) { return (one.*kind).has_value(); };
      const std::ptrdiff_t count = std::ranges::count_if(all_, is_there);
      std::ptrdiff_t seen = 0;
      for (Neighbourhood& one : all_) {
        if (is_there(one) && ++seen > count / 2) (one.*kind).reset();
      }
      return count > 0;
    };
    is_whole_ = false;
    return forget(&Neighbourhood::broken) || forget(&Neighbourhood::safe);
  }

  /// Without their counterexamples.
  std::vector<RobustFinding> findings() const {
    std::vector<RobustFinding> result;
    result.reserve(all_.size());
    for (const Neighbourhood& one : all_) {
      RobustFinding& own = result.emplace_back();
      own.rows = one.rows();
      if (one.safe || is_kept(one)) own.safe_within = is_kept(one) ? eps_ : one.safe.value().first;
      if (one.broken) own.broken_within = broken_within(one);
      if (const auto open = one.unfinished.find(eps_); open != one.unfinished.end())
        own.share_proved = open->second->share_proved;
      own.verdict = one.broken && one.has_wrong_point()       ? Robustness::misclassified
                    : own.safe_within >= eps_                 ? Robustness::robust
                    : one.broken && one.broken->first <= eps_ ? Robustness::broken
                                                              : Robustness::undecided;
    }
    return result;
  }

  /// The last step, since it leaves the run without them.
  void give_counterexamples(std::vector<RobustFinding>& findings) {
    for (std::size_t k = 0; k < all_.size(); ++k) {
      if (auto& broken = all_[k].broken) findings[k].counterexample = std::move(broken->second);
    }
  }

  std::span<Neighbourhood> all() { return all_; }
  bool is_whole() const { return is_whole_; }
  /// Why some neighbourhood stays undecided, if a node may have no value there.
  std::optional<std::string> undefined() const {
    const auto found =
        std::ranges::find_if(all_, [](const auto& one) { return !one.undefined().empty(); });
    return found == all_.end() ? std::nullopt : std::optional(found->undefined());
  }

 private:
  /// Each point has thresholds of its own, and so a claim of its own.
  Certificate with_tolerances(Certificate result, std::span<Neighbourhood> some) const {
    for (const Neighbourhood& one : some) {
      if (!one.safe) continue;
      result.add(region_claim(Vicinity{how_.how, one.rows(), one.safe->first}, one.cases(),
                              one.safe->second, how_.precision));
    }
    for (const Neighbourhood& one : some) {
      if (!one.broken) continue;
      result.add(counterexample_claim(Vicinity{how_.how, one.rows(), broken_within(one)},
                                      one.cases(true), one.broken->second, how_.precision));
    }
    return result;
  }

  bool is_kept(const Neighbourhood& one) const {
    return !is_kept_.empty() && is_kept_[one.rows()[0]];
  }

  Rational broken_within(const Neighbourhood& one) const {
    return job_.radius || one.has_wrong_point() ? one.broken.value().first : eps_;
  }

  /// A wrong point is found sooner than its coordinates are written and checked, on one thread.
  std::chrono::nanoseconds time_to_check() const {
    return std::chrono::nanoseconds(1500 * points_.dimensions() * witnesses_ +
                                    checking_nanoseconds_ / thread_limit());
  }

  void keep_open(std::vector<Neighbourhood*>& open, const Inquiry& inquiry, const Budget& budget) {
    if (cluster_) return settle_on(*cluster_, setting_, open, inquiry, budget);
    constexpr std::array steps = {"bounds", "splitting", "radii"};
    std::atomic<std::size_t> left = open.size();
    const auto status = [&] {
      return fmt::format("{}: {} to go", steps[static_cast<int>(inquiry.kind)], left.load());
    };
    parallel_for(open.size(), [&](std::size_t k) {
      Neighbourhood& one = *open[k];
      const bool had_witness = one.broken.has_value();
      const auto step = [&] {
        return fmt::format("{}; line {}", status(), points_.line(one.rows()[0]));
      };
      const auto start = Budget::Clock::now();
      // Questions that end within a second need no progress of their own.
      if (one.settle(inquiry, inquiry.seconds < 1 ? budget.quiet() : budget.within_step(step)))
        open[k] = nullptr;
      if (one.broken && !had_witness) ++witnesses_;
      // Most points need no search, and their check takes about as long as their bounds.
      if (one.safe && (open[k] == nullptr || inquiry.kind == Inquiry::Kind::radii)) {
        checking_nanoseconds_ += std::chrono::nanoseconds(Budget::Clock::now() - start).count() /
                                 (inquiry.kind == Inquiry::Kind::bounds ? 1 : 2);
      }
      --left;
      budget.progress(status());
    });
    std::erase(open, nullptr);
  }

  /// So that a hard point does not use up the time of easier ones. Each round goes on from the
  /// last.
  void in_rounds(std::vector<Neighbourhood*>& open, Inquiry::Kind kind, const Budget& budget) {
    for (double seconds = 0.5; !open.empty() && !budget.exhausted(); seconds *= 4)
      keep_open(open, {kind, eps_, seconds}, budget);
  }

  const std::optional<Cluster>& cluster_;
  const RobustJob& job_;
  Rational eps_;
  const Points& points_;
  Neighbourhood::Setting setting_;
  Neighbourhoods how_;
  std::vector<Neighbourhood> all_;
  /// By row, as from keep_classes_by_lipschitz.
  std::vector<bool> is_kept_;
  std::atomic<std::size_t> witnesses_ = 0;
  /// An estimate for the proofs so far, on one thread.
  std::atomic<std::size_t> checking_nanoseconds_ = 0;
  bool is_whole_ = false;
};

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
