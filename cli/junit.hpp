#pragma once

#include "hullproof/jobs/job.hpp"

namespace hullproof::cli {

/// JUnit XML with one test an expectation; an undecided one is an error.
std::string junit_xml(const std::string& suite, const std::vector<Expectation>& expectations);

}  // namespace hullproof::cli
