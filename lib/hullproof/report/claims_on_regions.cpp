#include "hullproof/report/claims_on_regions.hpp"

#include <fmt/format.h>

namespace hullproof {

Box box_at(const Contents& contents, const nlohmann::json& claim) {
  const auto corner = [&](std::size_t k) {
    return decode_row(claim.at("box").at(k).get_ref<const std::string&>(), contents.inputs());
  };
  return {corner(0), corner(1)};
}

std::optional<ValueRange> range_at(const nlohmann::json& claim) {
  if (!claim.contains("range")) return std::nullopt;
  const Vector ends = decode_row(text_at(claim, "range"), 2);
  return ValueRange{ends[0], ends[1]};
}

Vector middle_of(const Box& box) {
  Vector middle(box.least.size());
  for (std::size_t j = 0; j < middle.size(); ++j) middle[j] = (box.least[j] + box.most[j]) / 2;
  return middle;
}

const char* norm_phrase(const nlohmann::json& claim) {
  return claim.at("norm") == "2" ? "Euclidean distance" : "the max norm";
}

std::string arithmetic_of(const nlohmann::json& claim) {
  return claim.contains("precision")
             ? fmt::format("In a {} run that adds in order", text_at(claim, "precision"))
             : "In real arithmetic";
}

}  // namespace hullproof
