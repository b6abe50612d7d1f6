// A checker escapes most letters beyond ASCII, since it cannot tell which of them mislead. The
// report can, so it shows the harmless names in the statements as they were typed.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace hullproof {

/// The statements of either checker, as plain text. A name keeps its escapes if it has an invisible
/// letter, looks like another name, or has a mark that could be taken for its closing quote.
std::vector<std::string> with_typed_names(const std::vector<std::string>& statements,
                                          const nlohmann::json& certificate);

}  // namespace hullproof
