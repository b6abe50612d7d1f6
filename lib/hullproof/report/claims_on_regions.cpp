#include "hullproof/report/claims_on_regions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hullproof {

Box box_at(const Contents& contents, const nlohmann::json& claim) {
  return decode_box(claim, contents.inputs(), contents.points);
}

std::string region_name(const Contents& contents, const nlohmann::json& claim) {
  if (!claim.contains("around")) return "the box of " + contents.statement_of(claim);
  const Rows rows = list_at(claim.at("around").value("near", claim.at("around")), "rows");
  return "around " + (rows.size() == 1 ? contents.row_name(rows[0])
                                       : "the class " + contents.quoted(contents.labels[rows[0]]));
}

std::string region_key(const nlohmann::json& claim) {
  if (!claim.contains("around")) return claim.at("box").dump();
  nlohmann::json around = claim.at("around");
  if (around.contains("near")) around["rows"] = around.at("near").at("rows");
  around.erase("near");
  return around.dump();
}

const char* norm_phrase(const nlohmann::json& claim) {
  return claim.at("norm") == "2" ? "Euclidean distance" : "the max norm";
}

bool bounds_runs_at_points(const Contents& contents) {
  const std::vector<const nlohmann::json*> claims = contents.claims("region");
  return !claims.empty() && contents.has("values") &&
         std::ranges::all_of(claims, [&](const nlohmann::json* claim) {
           return claim->contains("precision") && claim->contains("box") &&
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
