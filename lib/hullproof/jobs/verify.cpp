#include "hullproof/jobs/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>
#include <utility>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/jobs/attempts.hpp"
#include "hullproof/jobs/lean_property.hpp"
#include "hullproof/jobs/resumption.hpp"
#include "hullproof/jobs/tasks.hpp"
#include "hullproof/jobs/typed_witness.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/regions/unfinished.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"
#include "hullproof/testing/solvers/result_file.hpp"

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

bool lacks_memory(const RegionOutcome& outcome) {
  const auto* unsettled = std::get_if<Unsettled>(&outcome);
  return unsettled != nullptr && unsettled->out_of_memory;
}

/// It ends at the first witness. A hard query must not hide an easy counterexample in a later one.
std::vector<RegionOutcome> decide_all(const RegionSearch& search, const std::vector<Query>& queries,
                                      const Budget& budget, Caution caution,
                                      const std::optional<Cluster>& cluster,
                                      std::vector<RegionOutcome> outcomes) {
  if (queries.size() > 1) {
    parallel_for(queries.size(), [&](std::size_t k) {
      if (!is_open(outcomes[k]) || unfinished_in(outcomes[k]) || budget.exhausted()) return;
      outcomes[k] =
          search.decide_quickly({queries[k].box}, queries[k].cases, budget.quiet(), caution);
    });
  }
  if (std::ranges::any_of(outcomes, is_witness)) return outcomes;
  // Small trees keep one thread busy, so many queries first get a second each, side by side.
  if (!cluster && std::ranges::count_if(outcomes, is_open) > 8) {
    std::atomic<std::size_t> first_witness = queries.size();
    parallel_for(queries.size(), [&](std::size_t k) {
      if (!is_open(outcomes[k]) || k > first_witness || budget.exhausted()) return;
      outcomes[k] = search.decide({queries[k].box}, queries[k].cases, budget.quiet().within(1),
                                  caution, {}, unfinished_in(outcomes[k]));
      if (is_witness(outcomes[k])) first_witness = k;
    });
    if (std::ranges::any_of(outcomes, is_witness)) return outcomes;
  }
  for (const bool in_shares : {true, false}) {
    auto open = static_cast<double>(std::ranges::count_if(outcomes, is_open));
    for (std::size_t k = 0; k < queries.size() && !budget.exhausted(); ++k) {
      if (!has_hope(outcomes[k])) continue;
      // Most queries need far less than an equal share of the time, so each may take two.
      Budget own = in_shares ? budget.share(2 / (open-- + 1)) : budget;
      if (queries.size() > 1)
        own =
            own.within_step([&] { return fmt::format("region {} of {}", k + 1, queries.size()); });
      outcomes[k] =
          search.decide({queries[k].box}, queries[k].cases, own, caution,
                        cluster ? subtrees_on(*cluster, search, queries[k], caution) : Elsewhere(),
                        unfinished_in(outcomes[k]));
      if (is_witness(outcomes[k])) return outcomes;
    }
  }
  return outcomes;
}

/// Fills in the result, and returns the certificate that backs it, without its graph.
Certificate conclude(const std::vector<RegionOutcome>& outcomes, std::optional<Precision> precision,
                     VerifyResult& result) {
  const std::vector<Query>& queries = result.property.queries;
  Certificate certificate;
  if (const auto found = std::ranges::find_if(outcomes, is_witness); found != outcomes.end()) {
    result.holds = false;
    certificate.add(counterexample_claim(queries[found - outcomes.begin()],
                                         result.counterexample.emplace(std::get<Witness>(*found)),
                                         precision));
    return certificate;
  }
  for (std::size_t k = 0; k < queries.size(); ++k) {
    if (const auto search = unfinished_in(outcomes[k])) {
      certificate.add_unfinished({k, 0, search});
      result.share_proved += search->share_proved;
    }
    const auto* proof = std::get_if<RegionProof>(&outcomes[k]);
    if (proof == nullptr) continue;
    certificate.add(region_claim(queries[k], *proof, precision));
    result.leaves += proof->branches;
    ++result.proved;
  }
  result.share_proved = (result.share_proved + result.proved) / queries.size();
  if (result.proved == queries.size()) result.holds = true;
  result.within_rounding = !result.holds && std::ranges::none_of(outcomes, is_open);
  return certificate;
}

/// The ties of two runs are proved apart from the search.
void go_on_with(Attempt& attempt, const std::vector<Query>& queries, const Budget& budget,
                Caution caution, const std::optional<Cluster>& cluster) {
  std::vector<RegionOutcome>& outcomes = attempt.outcomes;
  const auto is_tried_first = [](std::size_t k) { return k < 4; };
  for (std::size_t k = outcomes.size(); k < queries.size(); ++k) {
    auto proof = proof_by_cancelling(attempt.search, {queries[k].box}, queries[k].cases, budget);
    if (!proof && is_tried_first(k)) proof = proof_in_fractions(attempt.search.graph(), queries[k]);
    outcomes.push_back(proof ? RegionOutcome(std::move(*proof)) : Unsettled{});
  }
  outcomes = decide_all(attempt.search, queries, budget, caution, cluster, std::move(outcomes));
  for (std::size_t k = 0; k < queries.size() && !budget.exhausted(); ++k) {
    if (!is_unsettled(outcomes[k]) || is_open(outcomes[k]) || is_tried_first(k)) continue;
    if (auto proof = proof_in_fractions(attempt.search.graph(), queries[k]))
      outcomes[k] = std::move(*proof);
  }
}

bool is_decided(const Attempt& attempt) {
  const auto is_proof = [](const RegionOutcome& own) {
    return std::holds_alternative<RegionProof>(own);
  };
  return std::ranges::any_of(attempt.outcomes, is_witness) ||
         (!attempt.outcomes.empty() && std::ranges::all_of(attempt.outcomes, is_proof));
}

/// The certificate has one of the graphs, and only that attempt goes on.
void resume(const std::string& path, const std::vector<Query>& queries,
            std::vector<Attempt>& attempts) {
  try {
    attempts[0].outcomes = resumed_queries(path, attempts[0].search, queries);
    attempts.erase(attempts.begin() + 1, attempts.end());
  } catch (const InputError&) {
    if (attempts.size() == 1) throw;
    attempts.erase(attempts.begin());
    attempts[0].outcomes = resumed_queries(path, attempts[0].search, queries);
  }
}

/// From the property's inputs to those of each network.
Vector declared_inputs(const Property& property, const Vector& input) {
  Vector all;
  for (const DeclaredNetwork& own : property.networks) {
    for (const std::uint32_t j : own.reads) all.push_back(input[j]);
  }
  return property.networks.empty() ? input : all;
}

/// For a property that is about float runs alone. False if a witness is none of that, which leaves
/// its query unsettled.
bool confirm_witness(const StoredGraph& stored, const PosedProperty& property, bool scores,
                     std::vector<RegionOutcome>& outcomes) {
  bool all_stand = true;
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    if (!is_witness(outcomes[k])) continue;
    auto typed = typed_witness(stored, property, scores, k, std::get<Witness>(outcomes[k]));
    all_stand = all_stand && typed;
    outcomes[k] = typed ? RegionOutcome(std::move(*typed)) : Unsettled{true};
  }
  return all_stand;
}

}  // namespace

VerifyResult run_job(const VerifyJob& job, const Control& control) {
  Steps steps(control);
  PosedProperty question;
  SharedNetwork stored = steps.network(job.network, [&](SharedNetwork file) {
    PropertyReading reading{job.scores, job.real, job.precision, job.ulps};
    for (const NetworkSource& other : job.others)
      reading.others.push_back(network_of(other, control.warn));
    question = posed(job.property, std::move(file), reading);
    return question.network;
  });
  const StoredGraph& model = *question.model;
  const Property& property = question.restated;
  if (job.on_reading) job.on_reading(property);
  for (const std::string& notice : property.notices) steps.warn(steps.notices.emplace_back(notice));
  for (const Query& query : property.queries) stored = steps.within(stored, query.box);
  note_empty_regions(job, property, steps, control.budget);
  const FloatRuns runs = runs_to_cover(model, question.precision, job.scores, steps);
  if (!property.networks.empty()) steps.record.networks = property.networks.size();
  std::vector<Attempt> attempts = attempts_on(*stored, runs.covered, {property.queries[0].box});
  const Graph plain = attempts.size() > 1 ? attempts.back().search.graph() : Graph(1);
  if (job.resume) resume(*job.resume, property.queries, attempts);
  VerifyResult result{};
  static_cast<Certified&>(result) = certified_with_caution([&](Caution caution) {
    Attempt& best = take_turns(
        attempts, steps.search(seconds_to_check_regions(control.budget)),
        [&](Attempt& own, const Budget& turn) {
          go_on_with(own, property.queries, turn, caution, control.cluster);
        },
        is_decided);
    const RegionSearch& search = best.search;
    std::vector<RegionOutcome> outcomes = std::move(best.outcomes);
    for (Attempt& own : attempts) own.outcomes.clear();
    const bool confirmed =
        !question.is_typed || confirm_witness(*stored, question, job.scores, outcomes);
    result = {{}, property};
    result.network = question.network == question.model ? stored : question.model;
    result.precision = runs.covered;
    Certificate certificate = conclude(outcomes, runs.covered, result);
    if (certificate.has_claims() || certificate.is_unfinished())
      certificate.set_graph(search.graph());
    steps.record.regions = result.holds ? std::nullopt : std::optional(property.queries.size());
    std::string cause = stopped_early;
    if (result.holds == true && runs.obstacle) {
      result.holds.reset();
      result.within_rounding = true;
      cause = "in real arithmetic no input breaks the property, but " + *runs.obstacle;
    } else if (!confirmed) {
      result.within_rounding = true;
      cause = "an input breaks the property in real arithmetic, but not surely in a float run";
      if (runs.obstacle) cause += ": " + *runs.obstacle;
    } else if (result.within_rounding) {
      cause = "somewhere the property holds " + within_rounding_words(*stored, runs.covered);
      for (const RegionOutcome& outcome : outcomes) {
        const auto* unsettled = std::get_if<Unsettled>(&outcome);
        if (unsettled != nullptr && !unsettled->undefined.empty()) cause = unsettled->undefined;
      }
    } else if (std::ranges::any_of(outcomes, lacks_memory)) {
      cause = "the memory ran out before the answer was whole";
    }
    if (std::optional<Witness>& found = result.counterexample) {
      // The values of paired units are only enclosed.
      if (plain.size() > 1) found->output = evaluate(plain, found->input);
      found->output.resize(model.outputs());
      found->input = declared_inputs(property, found->input);
    }
    if (result.counterexample && !job.scores) give_file_outputs(model, *result.counterexample);
    if (result.counterexample && job.scores && model.gives_one_probability)
      result.counterexample->output.erase(result.counterexample->output.begin());
    Steps last = steps;
    PropertyForLean for_lean;
    if (control.lean && result.holds.has_value()) {
      for_lean = property_for_lean(job.property, question, job.scores,
                                   result.counterexample && !result.counterexample->in_floats);
      last.notices.push_back(for_lean.notice);
    }
    return last.certified(std::move(certificate),
                          {expectation_of_verdict("verify", result.holds, job.expect_holds, cause)},
                          for_lean.property);
  });
  return result;
}

std::string competition_text(const VerifyResult& result) {
  if (const std::optional<Witness>& found = result.counterexample)
    return sat_text(result.property, found->input, found->output);
  if (result.holds) return "unsat\n";
  return result.within_rounding ? "unknown\n"
                                : timed_out_text(result.property.declared.has_value());
}

}  // namespace hullproof
