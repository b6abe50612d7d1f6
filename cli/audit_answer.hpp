// The words and the --json keys of the audit command.
#pragma once

#include "hullproof/audit/audit.hpp"
#include "hullproof/audit/point_audit.hpp"
#include "hullproof/formats/stored_network.hpp"
#include "run_options.hpp"

namespace hullproof::cli {

void describe_audit(const Network& network, const Audit& audit, Answer& answer);
void describe_radii(const Points& points, const Vector& radii, Answer& answer);
/// Says nothing unless the labels can be matched with the outputs.
void describe_accuracy(const StoredNetwork& stored, const Points& points,
                       const Coordinates& outputs, Answer& answer);
void describe_depths(const Network& network, const Points& points, const DepthFindings& depths,
                     Answer& answer);

/// "from 91 to 88260", or "exactly 5".
std::string lipschitz_words(const Audit& audit);

}  // namespace hullproof::cli
