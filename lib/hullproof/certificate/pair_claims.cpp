#include "hullproof/certificate/pair_claims.hpp"

#include <algorithm>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"

namespace hullproof {
namespace {

constexpr std::array measure_names = {"2", "inf", "slope"};

Json ratio_claim(const char* kind, const ChangeRatio& ratio, bool is_most, const Rational& bound) {
  Json claim = {{"kind", kind},
                {"node", ratio.node},
                {"measure", measure_names[static_cast<std::size_t>(ratio.measure)]},
                {is_most ? "most" : "least", to_string(bound)}};
  if (ratio.measure == ChangeRatio::Measure::slope)
    claim.update({{"input", ratio.input}, {"value", ratio.value}});
  return claim;
}

}  // namespace

Json all_pairs_claim(const Locus& locus, const ChangeRatio& ratio, const PairProof& proof) {
  Json claim = ratio_claim("all_pairs", ratio, ratio.is_most, proof.bound);
  claim.update(encode_locus(locus));
  claim.update({{"grid", proof.proof.grid.value()}, {"proof", proof.proof.pieces}});
  if (proof.has_span) claim["span"] = "rows";
  return claim;
}

Json one_pair_claim(const Locus& locus, const ChangeRatio& ratio, const PairWitness& witness) {
  Json claim = ratio_claim("one_pair", ratio, !ratio.is_most, witness.ratio);
  for (const RegionPoint& point : witness.inputs)
    claim["inputs"].push_back(encode_point(locus, point));
  return claim;
}

std::pair<ChangeRatio, Rational> decode_ratio(const Json& claim) {
  const bool has_most = claim.contains("most");
  const auto measure =
      std::ranges::find(measure_names, claim.value("measure", "")) - measure_names.begin();
  return {{claim.at("node"), static_cast<ChangeRatio::Measure>(measure),
           has_most == (claim.at("kind") == "all_pairs"), claim.value("input", 0U),
           claim.value("value", 0U)},
          decode_number(claim.value(has_most ? "most" : "least", ""))};
}

}  // namespace hullproof
