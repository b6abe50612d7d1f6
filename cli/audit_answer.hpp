// The words and the --json keys of the audit command.
#pragma once

#include "answer.hpp"
#include "hullproof/jobs/audit.hpp"

namespace hullproof::cli {

void describe_audit(const AuditResult& result, Answer& answer);

}  // namespace hullproof::cli
