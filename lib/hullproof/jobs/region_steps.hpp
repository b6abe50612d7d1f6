// What the jobs about regions have in common.
#pragma once

#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/regions/search.hpp"

namespace hullproof {

/// On the folded graph, or for float runs on the file's own steps.
RegionSearch search_for(const StoredGraph& stored, std::optional<Precision> precision);

/// Checking a proof takes from a tenth of the time of finding it to about as long, and most long
/// searches are of the first kind. This plans a quarter of the time that is left.
double seconds_to_check_regions(const Budget& budget);

/// The next level. Rethrows the checker's rejection if there is none.
Caution more_cautious(Caution caution);

/// Calls `attempt` with more and more caution, until the checker accepts its certificate.
Certified certified_with_caution(const std::function<Certified(Caution)>& attempt);

/// As float_runs, and says so where the file's own precision takes the place of that asked for.
FloatRuns runs_to_cover(const StoredGraph& stored, std::optional<Precision> asked, bool scores,
                        Steps& steps);

/// Where more time would not help: what follows "it holds".
std::string within_rounding_words(const StoredGraph& stored, std::optional<Precision> precision);

/// Gives a witness the file's outputs, if those are not its scores.
void give_file_outputs(const StoredGraph& stored, Witness& witness);

/// `cause` is why it is undecided, if it is.
Expectation expectation_of_verdict(const std::string& job, std::optional<bool> holds,
                                   std::optional<bool> expected, const std::string& cause);

}  // namespace hullproof
