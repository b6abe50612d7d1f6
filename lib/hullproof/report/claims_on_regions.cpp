#include "hullproof/report/claims_on_regions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hullproof {

Box box_at(const Contents& contents, const nlohmann::json& claim) {
  const nlohmann::json& corners = claim.at("box");
  return {row_of(corners.at(0), contents.inputs()), row_of(corners.at(1), contents.inputs())};
}

const char* norm_phrase(const nlohmann::json& claim) {
  return claim.at("norm") == "2" ? "Euclidean distance" : "the max norm";
}

bool bounds_runs_at_points(const Contents& contents) {
  const std::vector<const nlohmann::json*> claims = contents.claims("region");
  return !claims.empty() && contents.has("values") &&
         std::ranges::all_of(claims, [&](const nlohmann::json* claim) {
           return claim->contains("precision") &&
                  claim->at("precision") == claims[0]->at("precision") &&
                  claim->at("box").at(0) == claim->at("box").at(1);
         });
}

std::string arithmetic_of(const nlohmann::json& claim) {
  return claim.contains("precision")
             ? fmt::format("In a {} run that adds in order", text_at(claim, "precision"))
             : "In real arithmetic";
}

}  // namespace hullproof
