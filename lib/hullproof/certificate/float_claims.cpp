#include "hullproof/certificate/float_claims.hpp"

#include "hullproof/certificate/encoding.hpp"

namespace hullproof {

void add_rounding(Certificate& certificate, const std::vector<BoundedOutputs>& bounds,
                  Precision precision, const Coordinates* given) {
  Rows rows;
  Json runs = Json::array();
  for (std::uint32_t row = 0; row < bounds.size(); ++row) {
    const auto& [exact, error, tightened] = bounds[row];
    if (!error) continue;
    rows.push_back(row);
    Json run = {{"errors", encode_row(*error)}, {"tightened", Json::array()}};
    for (const auto& [node, from, units] : tightened) {
      run["tightened"].push_back({{"node", node}, {"from", from}, {"units", encode_list(units)}});
    }
    if (given != nullptr) run["given"] = encode_row(given->point(row));
    runs.push_back(std::move(run));
  }
  if (rows.empty()) return;
  Json claim = {
      {"kind", "rounding"}, {"precision", precision_name(precision)}, {"rows", encode_list(rows)}};
  claim["runs"] = std::move(runs);
  if (given != nullptr) {
    Rows outside;
    for (const Deviation& deviation : compared(bounds, *given).outside)
      outside.push_back(deviation.row);
    claim["outside"] = encode_list(outside);
  }
  certificate.add(std::move(claim));
}

void add_float_classification(Certificate& certificate, const Points& points, Precision precision,
                              const Rows& unsafe) {
  if (unsafe.size() == points.size() || points.classes() < 2) return;
  Json claim = {{"kind", "float_classification"}, {"precision", precision_name(precision)}};
  if (!unsafe.empty()) claim["except"] = encode_list(unsafe);
  certificate.add(std::move(claim));
}

}  // namespace hullproof
