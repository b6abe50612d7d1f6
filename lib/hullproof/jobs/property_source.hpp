// A property as a question about a network's graph, which may end before the file's last step.
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// The path of a VNN-LIB file, or the property itself. Both speak of the outputs of the network's
/// file.
using PropertySource = std::variant<std::string, Property>;

/// Conditions on probabilities become the same conditions on the scores. Throws InputError for one
/// that is not linear in those.
Property property_of(const PropertySource& source, const StoredGraph& stored);

}  // namespace hullproof
