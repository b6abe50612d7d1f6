// A graph with twins can be searched as it is, or with its units in pairs. The proofs of one
// certificate are all about one of the two.
#pragma once

#include "hullproof/jobs/region_steps.hpp"

namespace hullproof {

struct Attempt {
  RegionSearch search;
  /// One for each question.
  std::vector<RegionOutcome> outcomes = {};
};

/// The paired graph comes first, if its twins are close in the region.
std::vector<Attempt> attempts_on(const StoredGraph& stored, std::optional<Precision> precision,
                                 const Region& region);

/// Gives them growing turns until one `is_done` or none can go on. Returns the one that got
/// furthest.
Attempt& take_turns(std::vector<Attempt>& attempts, const Budget& budget,
                    const std::function<void(Attempt&, const Budget&)>& go_on,
                    const std::function<bool(const Attempt&)>& is_done);

/// Whether more time may settle it.
bool is_open(const RegionOutcome& outcome);
/// The same, unless it has run out of memory.
bool has_hope(const RegionOutcome& outcome);
inline bool is_unsettled(const RegionOutcome& outcome) {
  return std::holds_alternative<Unsettled>(outcome);
}
std::shared_ptr<const Unfinished> unfinished_in(const RegionOutcome& outcome);

// Two runs often tie, which a search in floats cannot prove.

/// If two runs share their output's node, and the inequalities of each case cancel there.
std::optional<RegionProof> proof_by_cancelling(const RegionSearch& search, const Region& region,
                                               const std::vector<Case>& cases,
                                               const Budget& budget);
/// For a small paired graph: one leaf in fractions, if the checker accepts that.
std::optional<RegionProof> proof_in_fractions(const Graph& graph, const Query& query);

}  // namespace hullproof
