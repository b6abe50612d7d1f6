#include "hullproof/jobs/equivalent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>

#include "hullproof/jobs/attempts.hpp"
#include "hullproof/jobs/region_reading.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The first network has the outputs below `count`, and the second the next as many.
std::vector<Case> apart_by_more_than(const Rational& tolerance, std::size_t count) {
  std::vector<Case> cases;
  for (std::size_t k = 0; k < count; ++k) {
    for (const int sign : {1, -1})
      cases.push_back({{{{k, sign}, {count + k, -sign}}, {}, tolerance, true}});
  }
  return cases;
}

/// That `winner` comes before `loser` among the outputs from `first` on.
Inequality beats(std::size_t winner, std::size_t loser, std::size_t first) {
  Inequality own{{{first + loser, 1}, {first + winner, -1}}, {}, 0, loser < winner};
  std::ranges::sort(own.outputs, {}, &Term::input);
  return own;
}

std::vector<Case> either_leaves_class(std::size_t own, std::size_t count) {
  std::vector<Case> cases;
  for (std::size_t k = 0; k < 2 * count; ++k) {
    if (k % count != own) cases.push_back({beats(k % count, own, k / count * count)});
  }
  return cases;
}

/// Each case has the first network's class a, and a b that beats it in the second.
std::vector<Case> classes_differ(std::size_t count) {
  std::vector<Case> cases;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count; ++b) {
      if (a == b) continue;
      Case& one = cases.emplace_back(Case{beats(a, b, 0), beats(b, a, count)});
      for (std::size_t k = 0; k < count; ++k) {
        if (k != a && k != b) one.push_back(beats(a, k, 0));
      }
    }
  }
  return cases;
}

class Agreement {
 public:
  Agreement(const EquivalentJob& job, const Regions& regions, const Graph& plain)
      : regions_(regions),
        plain_(plain),
        count_(plain.outputs() / 2),
        cases_(job.tolerance ? apart_by_more_than(*job.tolerance, count_) : classes_differ(count_)),
        has_classes_(!job.tolerance) {}

  /// Each round goes on from the last, so that a hard region does not use up the time of others.
  void go_on(Attempt& attempt, const Budget& budget, Caution caution) {
    const bool is_new = attempt.outcomes.empty();
    attempt.outcomes.resize(regions_.size(), Unsettled{});
    std::vector<std::optional<std::size_t>>& kept = kept_[&attempt];
    kept.resize(regions_.size());

    for (double seconds = is_new ? 0 : 0.5;
         std::ranges::any_of(attempt.outcomes, has_hope) && !budget.exhausted();
         seconds = std::max(4 * seconds, 0.5)) {
      std::atomic<std::size_t> left = std::ranges::count_if(attempt.outcomes, has_hope);
      const bool is_alone = left == 1;
      parallel_for(regions_.size(), [&](std::size_t k) {
        if (!has_hope(attempt.outcomes[k]) || budget.exhausted()) return;
        const Budget own = is_alone ? budget : budget.quiet().within(seconds > 0 ? seconds : 1e6);
        attempt.outcomes[k] = decide(attempt.search, regions_[k], own, caution, seconds == 0,
                                     attempt.outcomes[k], kept[k]);
        if (!is_alone) budget.progress(fmt::format("{} regions to go", --left));
      });
    }
  }

  void conclude(const Attempt& attempt, Certificate& certificate, VerdictsResult& result) const {
    for (const bool proves : {true, false}) {
      for (std::size_t k = 0; k < regions_.size(); ++k) {
        RegionVerdict& verdict = result.verdicts[k];
        if (const auto* proof = std::get_if<RegionProof>(&attempt.outcomes[k]);
            proof != nullptr && proves) {
          const std::optional<std::size_t>& kept = kept_.at(&attempt)[k];
          certificate.add(region_claim(locus_of(regions_, k),
                                       kept ? either_leaves_class(*kept, count_) : cases_, *proof,
                                       std::nullopt));
          verdict = {true, std::nullopt, proof->branches};
        } else if (const auto* found = std::get_if<Witness>(&attempt.outcomes[k]);
                   found != nullptr && !proves) {
          Witness own = *found;
          own.met_case = 0;
          certificate.add(counterexample_claim(locus_of(regions_, k), {cases_[found->met_case]},
                                               own, std::nullopt));
          const Vector outputs = evaluate(plain_, own.input);
          verdict = {false, std::array{own, own}};
          (*verdict.counterexample)[0].output.assign(outputs.begin(), outputs.begin() + count_);
          (*verdict.counterexample)[1].output.assign(outputs.begin() + count_, outputs.end());
        }
      }
    }
  }

 private:
  /// Most small regions have one class, which is far easier to prove. `kept` is set while that is
  /// the question.
  RegionOutcome decide(const RegionSearch& search, const Region& region, const Budget& budget,
                       Caution caution, bool is_first, const RegionOutcome& before,
                       std::optional<std::size_t>& kept) const {
    if (is_first) {
      if (auto proof = proof_by_cancelling(search, region, cases_, budget))
        return std::move(*proof);
      if (has_classes_)
        kept = class_at(region.hull ? region.hull->point(0) : middle_of(region.box));
    }
    const auto ask = [&](const std::vector<Case>& cases,
                         const std::shared_ptr<const Unfinished>& earlier) {
      return is_first ? search.decide_quickly(region, cases, budget, caution)
                      : search.decide(region, cases, budget, caution, {}, earlier);
    };
    if (!kept) return ask(cases_, unfinished_in(before));
    RegionOutcome outcome = ask(either_leaves_class(*kept, count_), unfinished_in(before));
    if (is_open(outcome) || std::holds_alternative<RegionProof>(outcome)) return outcome;
    kept.reset();
    if (const auto* found = std::get_if<Witness>(&outcome)) {
      if (auto differs = search.witness_at(region, cases_, found->input, found->hull_weights))
        return std::move(*differs);
    }
    return ask(cases_, nullptr);
  }

  std::optional<std::size_t> class_at(const Vector& input) const try {
    const Vector outputs = evaluate(plain_, input);
    return std::max_element(outputs.begin(), outputs.begin() + count_) - outputs.begin();
  } catch (const OutsideDomain&) {
    return std::nullopt;
  }

  const Regions& regions_;
  const Graph& plain_;
  std::size_t count_;
  std::vector<Case> cases_;
  bool has_classes_;
  std::map<const Attempt*, std::vector<std::optional<std::size_t>>> kept_;
};

bool is_whole(const Attempt& attempt) {
  return !attempt.outcomes.empty() && std::ranges::none_of(attempt.outcomes, is_unsettled);
}

}  // namespace

std::optional<bool> VerdictsResult::holds() const {
  if (std::ranges::count(verdicts, false, &RegionVerdict::holds) > 0) return false;
  if (std::ranges::count(verdicts, true, &RegionVerdict::holds) == std::ssize(verdicts))
    return true;
  return std::nullopt;
}

VerdictsResult run_job(const EquivalentJob& job, const Control& control) {
  if (job.tolerance.has_value() == job.same_class)
    throw InputError(fmt::format("give {} or {}", option("tolerance", "T"), flag("same-class")));
  if (job.tolerance && *job.tolerance < 0)
    throw InputError(option("tolerance") + ": it cannot be negative");
  Steps steps(control);
  VerdictsResult result;
  const SharedNetwork other = network_of(job.other, control.warn);
  result.network = steps.network(job.network, [&](const SharedNetwork& file) {
    return joined_pair(file, other, job.scores, job.same_class);
  });
  steps.record.networks = 2;
  const std::size_t outputs = result.network->outputs() / 2;
  if (job.same_class && (outputs < 2 || outputs > 100)) {
    throw InputError(fmt::format("{} takes networks with 2 to 100 outputs, and these have {}",
                                 flag("same-class"), outputs));
  }
  const Regions& regions = result.regions = read_regions(job.region, *result.network, steps);
  static_cast<Certified&>(result) = certified_with_caution([&](Caution caution) {
    std::vector<Attempt> attempts = attempts_on(*result.network, std::nullopt, regions[0]);
    Agreement agreement(job, regions, attempts.back().search.graph());
    const Attempt& best = take_turns(
        attempts, steps.search(seconds_to_check_regions(control.budget)),
        [&](Attempt& own, const Budget& turn) { agreement.go_on(own, turn, caution); }, is_whole);
    Certificate certificate = certificate_about(regions, best.search.graph());
    result.verdicts.assign(regions.size(), {});
    agreement.conclude(best, certificate, result);
    const std::string cause = std::ranges::any_of(best.outcomes, is_open)
                                  ? stopped_early
                                  : "somewhere the networks agree " +
                                        within_rounding_words(*result.network, std::nullopt);
    const bool is_told = is_whole(best) || job.expect_holds;
    return Steps(steps).certified(
        std::move(certificate),
        {expectation_of_verdict("equivalent", is_told ? result.holds() : std::nullopt,
                                job.expect_holds, cause)});
  });
  return result;
}

}  // namespace hullproof
