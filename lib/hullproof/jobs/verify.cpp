#include "hullproof/jobs/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/formats/names.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/tasks.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Whether the conditions of a case on the inputs alone leave no input of the box.
bool is_void(const Box& box, const Case& conditions, const Budget& budget) {
  const Graph identity(box.least.size());
  return std::holds_alternative<RegionProof>(
      RegionSearch(identity).decide({box}, {conditions}, budget, Caution::exact));
}

/// The reader knows an empty box. A polytope takes a linear program.
void note_empty_regions(const VerifyJob& job, const Property& property, Steps& steps,
                        const Budget& budget) {
  std::size_t cases = 0;
  std::size_t empty = 0;
  for (const Query& query : property.queries) {
    Case last;
    bool last_is_void = false;
    for (const Case& one : query.cases) {
      Case own;
      std::ranges::copy_if(one, std::back_inserter(own), [](const Inequality& inequality) {
        return inequality.outputs.empty() && !inequality.inputs.empty();
      });
      if (own != last) last_is_void = !own.empty() && is_void(query.box, own, budget);
      last = std::move(own);
      ++cases;
      empty += last_is_void ? 1 : 0;
    }
  }
  if (empty == 0) return;
  const auto* path = std::get_if<std::string>(&job.property);
  const std::string place = path != nullptr ? printable(*path) + ": " : "";
  if (empty == cases) {
    throw InputError(place +
                     "the region is empty, so there is nothing to verify: no input meets all of "
                     "the conditions on the inputs");
  }
  steps.warn(
      steps.notices.emplace_back(fmt::format("{}the region of {} of the disjuncts is empty: no "
                                             "input meets all of their conditions on the inputs",
                                             place, empty)));
}

bool is_witness(const RegionOutcome& outcome) { return std::holds_alternative<Witness>(outcome); }

bool is_open(const RegionOutcome& outcome) {
  const auto* unsettled = std::get_if<Unsettled>(&outcome);
  return unsettled != nullptr && !unsettled->within_rounding;
}

/// It ends at the first witness. A hard query must not hide an easy counterexample in a later one.
std::vector<RegionOutcome> decide_all(const RegionSearch& search, const std::vector<Query>& queries,
                                      const Budget& budget, Caution caution,
                                      const std::optional<Cluster>& cluster) {
  std::vector<RegionOutcome> outcomes(queries.size(), Unsettled{});
  if (queries.size() > 1) {
    parallel_for(queries.size(), [&](std::size_t k) {
      if (budget.exhausted()) return;
      outcomes[k] = search.decide_quickly({queries[k].box}, queries[k].cases, budget, caution);
    });
  }
  if (std::ranges::any_of(outcomes, is_witness)) return outcomes;
  for (const bool in_shares : {true, false}) {
    auto open = static_cast<double>(std::ranges::count_if(outcomes, is_open));
    for (std::size_t k = 0; k < queries.size() && !budget.exhausted(); ++k) {
      if (!is_open(outcomes[k])) continue;
      // Most queries need far less than an equal share of the time, so each may take two.
      const Budget own = in_shares ? budget.share(2 / (open-- + 1)) : budget;
      outcomes[k] =
          search.decide({queries[k].box}, queries[k].cases, own, caution,
                        cluster ? subtrees_on(*cluster, search, queries[k], caution) : Elsewhere());
      if (is_witness(outcomes[k])) return outcomes;
    }
  }
  return outcomes;
}

/// Fills in the result, and returns the claims that back it.
std::vector<nlohmann::json> conclude(const std::vector<RegionOutcome>& outcomes,
                                     std::optional<Precision> precision, VerifyResult& result) {
  const std::vector<Query>& queries = result.property.queries;
  std::vector<nlohmann::json> claims;
  if (const auto found = std::ranges::find_if(outcomes, is_witness); found != outcomes.end()) {
    result.holds = false;
    claims.push_back(counterexample_claim(queries[found - outcomes.begin()],
                                          result.counterexample.emplace(std::get<Witness>(*found)),
                                          precision));
    return claims;
  }
  for (std::size_t k = 0; k < queries.size(); ++k) {
    const auto* proof = std::get_if<RegionProof>(&outcomes[k]);
    if (proof == nullptr) continue;
    claims.push_back(region_claim(queries[k], *proof, precision));
    result.leaves += proof->branches;
  }
  result.proved = claims.size();
  if (result.proved == queries.size()) result.holds = true;
  result.within_rounding = !result.holds && std::ranges::none_of(outcomes, is_open);
  return claims;
}

Expectation expectation_of(const VerifyJob& job, const VerifyResult& result) {
  const std::string name = !job.expect_holds   ? "verify"
                           : *job.expect_holds ? "the property holds"
                                               : "the property is violated";
  if (result.holds) {
    const bool contradicts = job.expect_holds && job.expect_holds != result.holds;
    return {name, contradicts ? Outcome::failed : Outcome::met,
            *result.holds ? "it holds" : "it is violated"};
  }
  return {name, Outcome::undecided,
          !result.within_rounding ? "it was stopped before the answer was whole"
                                  : "somewhere the property holds by less than the bound on a "
                                    "float run's errors, and no run was found that breaks it"};
}

/// Exact for every decimal, and so for every float.
std::string competition_number(const Rational& value, bool exactly) {
  std::string text = decimal_or_fraction(value);
  if (text.find('/') == std::string::npos && (exactly || text.size() <= 24)) return text;
  const Rational magnitude = decimal_towards(Towards::below, abs(value), 20);
  return decimal_or_fraction(sgn(value) * magnitude);
}

}  // namespace

VerifyResult run_job(const VerifyJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.network(job.network);
  const Property property = property_of(job.property, *stored);
  for (const std::string& notice : property.notices) steps.warn(steps.notices.emplace_back(notice));
  for (const Query& query : property.queries) note_clipping(*stored, query.box, steps);
  note_empty_regions(job, property, steps, control.budget);
  const RegionSearch search = search_for(*stored, job.precision);
  for (Caution caution = Caution::usual;;) {
    const Budget budget = steps.search(seconds_to_check_regions(control.budget));
    VerifyResult result{{}, property};
    Certificate certificate;
    for (nlohmann::json& claim :
         conclude(decide_all(search, property.queries, budget, caution, control.cluster),
                  job.precision, result)) {
      certificate.add(std::move(claim));
    }
    if (certificate.has_claims()) certificate.set_graph(search.graph());
    try {
      static_cast<Certified&>(result) =
          Steps(steps).certified(std::move(certificate), {expectation_of(job, result)});
      return result;
    } catch (const Rejected&) {
      caution = more_cautious(caution);
    }
  }
}

std::string competition_text(const VerifyResult& result) {
  if (!result.holds) return result.within_rounding ? "unknown\n" : "timeout\n";
  if (!result.counterexample) return "unsat\n";
  std::vector<std::string> pairs;
  for (const auto& [letter, values] :
       {std::pair('X', &result.counterexample->input), {'Y', &result.counterexample->output}}) {
    for (std::size_t k = 0; k < values->size(); ++k) {
      pairs.push_back(
          fmt::format("({}_{} {})", letter, k, competition_number((*values)[k], letter == 'X')));
    }
  }
  return fmt::format("sat\n({})\n", fmt::join(pairs, "\n "));
}

}  // namespace hullproof
