#include "hullproof/report/stretch_bounds.hpp"

#include <algorithm>

#include "hullproof/model/chain.hpp"

namespace hullproof {

std::map<std::size_t, Rational> squared_stretches(const Contents& contents) {
  std::map<std::size_t, Rational> bounds = {{0, 1}};
  const auto note = [&](std::size_t depth, const Rational& square) {
    Rational& least = bounds.try_emplace(depth, square).first->second;
    least = std::min(least, square);
  };
  std::vector<const nlohmann::json*> spans = contents.claims("distance");
  std::ranges::stable_sort(spans, {}, [](const auto* claim) { return claim->value("to", 0U); });
  for (const nlohmann::json* claim : spans) {
    if (const auto before = bounds.find(claim->at("from")); before != bounds.end())
      note(claim->at("to"), before->second * number_at(*claim, "upper"));
  }
  for (const char* kind : {"lipschitz", "stretch"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) {
      std::size_t depth = claim->value("node", contents.deepest());
      if (contents.network && claim->contains("node")) {
        // The claim counts the nodes of the chain's graph.
        const std::vector<ChainLayer> ends = chain_layers(graph_of(*contents.network));
        const auto end = std::ranges::find(ends, depth, &ChainLayer::end);
        if (end == ends.end()) continue;
        depth = end - ends.begin() + 1;
      }
      note(depth, number_at(*claim, "bound") * number_at(*claim, "bound"));
    }
  }
  return bounds;
}

const nlohmann::json* deepest_distortion(const Contents& contents) {
  const std::vector<const nlohmann::json*> claims = contents.claims("distortion");
  if (claims.empty()) return nullptr;
  return std::ranges::max(claims, {}, [](const auto* claim) { return claim->value("depth", 0U); });
}

}  // namespace hullproof
