#include "hullproof/jobs/attempts.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/model/balancing.hpp"
#include "hullproof/model/twins.hpp"
#include "hullproof/regions/proof_tree.hpp"

namespace hullproof {
namespace {

/// The sum of two left sides, on the nodes that the graph's last one reads.
bool cancel(const Affine& last, const Inequality& first, const Inequality& second) {
  std::map<std::pair<std::size_t, std::size_t>, Rational> sums;
  Rational bias = first.bias + second.bias;
  for (const Inequality* own : {&first, &second}) {
    if (!own->inputs.empty()) return false;
    for (const auto& [k, weight] : own->outputs) {
      bias += weight * last.bias[k];
      for (const auto& [node, map] : last.operands) {
        for (const Term& term : map.unit(k).terms) sums[{node, term.input}] += weight * term.weight;
      }
    }
  }
  return std::ranges::all_of(sums, [](const auto& entry) { return entry.second == 0; }) &&
         (bias > 0 || (bias == 0 && (first.strict || second.strict)));
}

std::optional<IntegerVector> cancelling_weights(const Affine& last, const Case& one) {
  // Longer cases are of other questions, and would take too many tries.
  for (std::size_t i = 0; i < std::min<std::size_t>(one.size(), 200); ++i) {
    for (std::size_t k = 0; k <= i; ++k) {
      if (!cancel(last, one[i], one[k])) continue;
      IntegerVector weights(one.size());
      weights[i] = weights[k] = 1;
      return weights;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_open(const RegionOutcome& outcome) {
  const auto* unsettled = std::get_if<Unsettled>(&outcome);
  return unsettled != nullptr && !unsettled->within_rounding;
}

bool has_hope(const RegionOutcome& outcome) {
  return is_open(outcome) && !std::get<Unsettled>(outcome).out_of_memory;
}

std::shared_ptr<const Unfinished> unfinished_in(const RegionOutcome& outcome) {
  const auto* unsettled = std::get_if<Unsettled>(&outcome);
  return unsettled != nullptr ? unsettled->unfinished : nullptr;
}

std::vector<Attempt> attempts_on(const StoredGraph& stored, std::optional<Precision> precision,
                                 const Region& region) {
  RegionSearch plain = search_for(stored, precision);
  std::vector<Attempt> attempts;
  const Graph& apart = with_more_twins(stored.folded().graph, stored.graph());
  std::optional<RegionSearch> as_read;
  if (!precision && &apart != &stored.folded().graph) as_read.emplace(balanced(apart));
  if (const RegionSearch& own = as_read ? *as_read : plain; own.has_close_twins(region))
    attempts.push_back({RegionSearch(with_paired_twins(own.graph()))});
  attempts.push_back({std::move(plain)});
  return attempts;
}

Attempt& take_turns(std::vector<Attempt>& attempts, const Budget& budget,
                    const std::function<void(Attempt&, const Budget&)>& go_on,
                    const std::function<bool(const Attempt&)>& is_done) {
  const auto can_go_on = [](const Attempt& own) {
    return own.outcomes.empty() || std::ranges::any_of(own.outcomes, has_hope);
  };
  for (auto [seconds, is_last] = std::pair(2.0, false); !is_last; seconds *= 4) {
    is_last = budget.exhausted() || std::ranges::count_if(attempts, can_go_on) < 2;
    for (Attempt& own : attempts) {
      if (can_go_on(own))
        go_on(own,
              is_last ? budget : budget.within(&own == attempts.data() ? seconds : seconds / 4));
      if (is_done(own)) return own;
    }
  }
  return *std::ranges::min_element(attempts, {}, [](const Attempt& own) {
    return std::pair(std::ranges::count_if(own.outcomes, is_unsettled),
                     std::ranges::none_of(own.outcomes, is_open));
  });
}

std::optional<RegionProof> proof_by_cancelling(const RegionSearch& search, const Region& region,
                                               const std::vector<Case>& cases,
                                               const Budget& budget) try {
  const auto* last = search.graph().nodes().back().as<Affine>();
  if (search.precision() || last == nullptr || last->doubt != 0 || last->operands.size() < 2 ||
      last->operands[0].node != last->operands[1].node)
    return std::nullopt;
  ProofSteps leaves;
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const std::optional<IntegerVector> weights = cancelling_weights(*last, cases[k]);
    if (!weights) return std::nullopt;
    leaves.close_exactly(k, *weights, {});
  }
  std::optional<RegionProof> proof = search.opening(region, budget);
  if (proof) proof->pieces.at(0) += leaves.text();
  return proof;
} catch (const OutOfTime&) {
  return std::nullopt;
}

std::optional<RegionProof> proof_in_fractions(const Graph& graph, const Query& query) try {
  if (graph.products(graph.last()) > 10'000 ||
      std::ranges::none_of(graph.nodes(), &Node::as<UnitDifference>))
    return std::nullopt;
  ProofNode root;
  for (const Node& node : graph.nodes()) {
    if (node.as<UnitDifference>() == nullptr) continue;
    root.steps.bound_up_to(node.sources()[0]);
    root.steps.tighten(node.sources()[0], Scope::all);
  }
  root.steps.bound_up_to(graph.last());
  for (std::size_t k = 0; k < query.cases.size(); ++k) {
    IntegerVector weights;
    for (const Inequality& own : query.cases[k]) weights.emplace_back(own.outputs.empty() ? 0 : 1);
    root.steps.close_exactly(k, weights, {});
  }
  RegionProof proof{std::nullopt, proof_pieces(root)};
  Certificate trial;
  trial.set_graph(graph);
  trial.add(region_claim(query, proof, std::nullopt));
  trial.check();
  return proof;
} catch (const Rejected&) {
  return std::nullopt;
}

}  // namespace hullproof
