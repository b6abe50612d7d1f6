// The words and the --json keys of the audit command.
#pragma once

#include "answer.hpp"
#include "hullproof/jobs/audit.hpp"

namespace hullproof::cli {

void describe_audit(const Network& network, const Audit& audit, Answer& answer);
void describe_point_audit(const Network& network, const PointAudit& found, Answer& answer);

}  // namespace hullproof::cli
