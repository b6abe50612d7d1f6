#include "hullproof/certificate/wide_claims.hpp"

#include <variant>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

bool can_check_every_pair(const Points& points, const Budget& budget) {
  // Within the checker's limit on work (docs/certificate.md), where a coordinate takes two bytes or
  // more and the other claims need their share. Long numbers take some 16 steps a product.
  const auto n = static_cast<double>(points.size());
  const auto dimensions = static_cast<double>(points.dimensions());
  const Coordinates::Cells& cells = points.coordinates().cells();
  const bool is_short = std::holds_alternative<std::vector<std::int16_t>>(cells);
  const double steps = n * n / 2 * (32 + dimensions * (is_short ? 1 : 16));
  // A thread does about 10⁹ steps a second, and a tenth of a second is always granted.
  const double seconds = 2 * steps / 1e9 / thread_limit() - 0.2;
  if (budget.deadline && seconds > 0 && seconds > budget.seconds_left()) return false;
  return steps <= 1e10 + 0x1p12 * n * dimensions;
}

}  // namespace

void add_class_distances(Certificate& certificate, const Points& points,
                         const ClassDistances& distances, const Budget& budget) {
  Rows rows;
  Vector squares;
  for (const NearestPair& pair : distances.nearest) {
    rows.insert(rows.end(), {pair.own, pair.foreign});
    squares.push_back(pair.squared);
  }
  Json claim = {
      {"kind", "class_distance"}, {"pairs", encode_list(rows)}, {"upper", encode_row(squares)}};
  if (can_check_every_pair(points, budget)) claim["lower"] = claim["upper"];
  certificate.add(std::move(claim));
}

}  // namespace hullproof
