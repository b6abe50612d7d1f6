// Networks whose graphs give all that a question speaks of: a file's own outputs, or those of
// several files.
#pragma once

#include "hullproof/jobs/job.hpp"

namespace hullproof {

/// Its graph gives the file's outputs, or with `scores` the values before its last activation or
/// label. Throws InputError for a label.
SharedNetwork whole_network(SharedNetwork stored, bool scores);

struct JoinedPart {
  SharedNetwork network;
  /// As in SideRun.
  Rows reads;
  std::size_t file;
};
/// The graphs side by side, each with its file's clipping. `for_runs` keeps the files' own steps.
SharedNetwork joined(std::vector<JoinedPart> parts, std::size_t inputs, bool for_runs);
/// Two networks on one input, each whole, or with `classes` up to its scores. Throws InputError
/// unless they have the same sizes.
SharedNetwork joined_pair(const SharedNetwork& first, const SharedNetwork& second, bool scores,
                          bool classes);

/// Reads a file, or takes the network as it is.
SharedNetwork network_of(const NetworkSource& source, const Warn& warn);

}  // namespace hullproof
