#pragma once

#include "hullproof/jobs/suite.hpp"

namespace hullproof::cli {

/// NAME.csv and its certificate NAME.json for each, in a folder that `option` names.
void write_instances(const std::string& option, const std::string& folder,
                     const std::vector<SolvedInstance>& instances);

}  // namespace hullproof::cli
