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

std::optional<std::pair<std::size_t, Rational>> end_in(const Case& one) {
  if (one.size() != 1 || !one[0].inputs.empty() || one[0].outputs.size() != 1) return std::nullopt;
  const Term& term = one[0].outputs[0];
  if (term.weight == 0) return std::nullopt;
  return std::pair(2 * term.input + (term.weight < 0 ? 1 : 0),
                   Rational(-one[0].bias / abs(term.weight)));
}

std::map<std::size_t, std::size_t> classes_by_output(const Contents& contents) {
  Rows outputs;
  for (const char* kind : {"broken", "robust"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) outputs = list_at(*claim, "outputs");
  }
  if (contents.has("classification")) outputs = run_of_rows(contents.names.size());
  std::map<std::size_t, std::size_t> classes;
  for (std::size_t label = 0; label < outputs.size(); ++label) classes[outputs[label]] = label;
  return classes;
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
