#pragma once

#include "hullproof/jobs/audit.hpp"

namespace hullproof {

/// Those that the job asks for, of a result that has its network, its audit and its bounds.
std::vector<Expectation> expectations_of(const AuditJob& job, const AuditResult& result);

}  // namespace hullproof
