#include "hullproof/certificate/logistic_claim.hpp"

#include "hullproof/certificate/encoding.hpp"

namespace hullproof {

Json logistic_claim(const Divergence& found) {
  const auto rows = [](const std::vector<IntegerVector>& vectors) {
    Json encoded = Json::array();
    for (const IntegerVector& vector : vectors) encoded.push_back(encode_row(vector));
    return encoded;
  };
  const auto weighted = [](const WeightedComparisons& sum) -> Json {
    return {{"comparisons", encode_list(sum.comparisons)}, {"weights", encode_row(sum.weights)}};
  };
  Json signs = Json::array();
  for (const SignProof& proof : found.signs) {
    signs.push_back({{"coefficient", proof.coefficient}, {"sum", weighted(proof.sum)}});
  }
  return {{"kind", "logistic"},
          {"terms", encode_list(found.terms)},
          {"aliases", rows(found.aliases)},
          {"baseline", found.baseline},
          {"directions", rows(found.directions)},
          {"balance", weighted(found.balance)},
          {"free", rows(found.free)},
          {"spanning", encode_list(found.spanning)},
          {"signs", signs}};
}

}  // namespace hullproof
