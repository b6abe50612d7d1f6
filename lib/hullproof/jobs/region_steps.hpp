// What the jobs about regions have in common.
#pragma once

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

/// Says so if a .nnet file would clip some input of the box.
void note_clipping(const StoredGraph& stored, const Box& box, Steps& steps);

}  // namespace hullproof
