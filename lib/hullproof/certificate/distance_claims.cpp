#include "hullproof/certificate/distance_claims.hpp"

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"

namespace hullproof {
namespace {

Json distortion_claim(const Distortion& distortion, std::size_t depth) {
  const auto extreme = [](const PairRatio& pair) {
    return Json{{"rows", encode_list(Rows{pair.first, pair.second})},
                {"ratio", to_string(pair.ratio)}};
  };
  return {{"kind", "distortion"},
          {"points", row_set(distortion.rows)},
          {"depth", depth},
          {"smallest", extreme(distortion.smallest)},
          {"largest", extreme(distortion.largest)}};
}

}  // namespace

void add_distances(Certificate& certificate, const Points& points, const Distances& distances) {
  if (distances.distortion) {
    certificate.add(distortion_claim(*distances.distortion, distances.depth));
  }
  add_findings(certificate, points, distances.margins, distances.depth);
}

void add_least_ratio(Certificate& certificate, const Points& points, const PairRatio& pair,
                     std::size_t depth) {
  const Coordinates& x = points.coordinates();
  certificate.add(
      pair_claim(0, depth, {x.point(pair.first), x.point(pair.second), pair.ratio}, "least"));
}

Certificate certify(const Points& points, const OrthogonalCascade& cascade,
                    const Structure& structure) {
  Certificate certificate = certify(points, structure);
  certificate.set_network(cascade.network);
  certificate.add({{"kind", "classification"}});
  for (std::size_t layer = 0; layer < cascade.depth(); ++layer) {
    certificate.add(gram_claim(layer, 0));
  }
  certificate.add(distance_claim(0, cascade.depth(), {cascade.lower_bound(), 1}));
  certificate.add(theorem_claim(11));
  add_distances(certificate, points, cascade.distances);
  return certificate;
}

}  // namespace hullproof
