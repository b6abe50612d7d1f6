// A part's fence is a set of first-layer units that are 0 on the part, such that each foreign part
// is at least 1 on one of them. So 1 − Σ fence is 1 on the hull of the part and at most 0 on the
// hull of every foreign part, and no later layer needs a search.
#include "hullproof/paper/cascade/cascade.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

namespace hullproof {
namespace {

using Fence = std::vector<std::size_t>;

class FenceLayer {
 public:
  explicit FenceLayer(const Decomposition& decomposition) : decomposition_(decomposition) {
    layer.inputs = decomposition.separators.front().hyperplane.weights.size();
  }

  /// A greedy cover of the foreign parts, which prefers units that the layer already has.
  Fence fence(std::size_t part) {
    std::vector<std::size_t> uncovered;
    std::set<std::uint32_t> candidates;
    for (std::size_t other = 0; other < decomposition_.parts.size(); ++other) {
      if (decomposition_.parts[other].label == decomposition_.parts[part].label) continue;
      uncovered.push_back(other);
      candidates.insert(decomposition_.separator_of(part, other));
    }
    const auto cuts_off = [&](std::uint32_t separator) {
      return [&sides = decomposition_.separators[separator].sides, part](std::size_t other) {
        return sides[other] == -sides[part];
      };
    };
    const auto worth = [&](std::uint32_t separator) {
      const std::size_t count = std::ranges::count_if(uncovered, cuts_off(separator));
      return std::pair(count * (units_.contains(oriented(separator, part)) ? 4 : 1), separator);
    };
    // A worth only falls, so the top of the queue is the best once its own is up to date.
    std::priority_queue<std::pair<std::size_t, std::uint32_t>> queue;
    for (const std::uint32_t separator : candidates) queue.push(worth(separator));
    Fence chosen;
    while (!uncovered.empty()) {
      const auto top = queue.top();
      queue.pop();
      if (const auto now = worth(top.second); now != top) {
        queue.push(now);
        continue;
      }
      std::erase_if(uncovered, cuts_off(top.second));
      chosen.push_back(unit_for(oriented(top.second, part)));
    }
    std::ranges::sort(chosen);
    return chosen;
  }

  Layer layer;

 private:
  /// A separator, and the sign that makes it negative on the part.
  using Oriented = std::pair<std::uint32_t, int>;

  Oriented oriented(std::uint32_t separator, std::size_t part) const {
    return {separator, -decomposition_.separators[separator].sides[part]};
  }

  std::size_t unit_for(const Oriented& key) {
    const auto [entry, is_new] = units_.emplace(key, layer.units.size());
    const Separator& separator = decomposition_.separators[key.first];
    if (is_new)
      layer.units.push_back(
          scaled(unit_of(separator.hyperplane), key.second / separator.clearance));
    return entry->second;
  }

  const Decomposition& decomposition_;
  std::map<Oriented, std::size_t> units_;
};

/// bias − Σ inputs.
Unit less_the_sum(const Rational& bias, const Fence& inputs) {
  Unit unit{{}, bias};
  for (const std::size_t input : inputs) unit.terms.push_back({input, -1});
  return unit;
}

/// The class with the most parts needs no fences: it is what the others leave.
std::uint32_t largest_class(const Decomposition& decomposition) {
  const std::vector<std::size_t> counts = decomposition.parts_by_class();
  return counts.rend() - 1 - std::max_element(counts.rbegin(), counts.rend());
}

}  // namespace

Unit unit_of(const Hyperplane& hyperplane) {
  return dense_unit({hyperplane.weights.begin(), hyperplane.weights.end()}, hyperplane.bias);
}

Network one_layer_cascade(const Decomposition& decomposition) {
  const std::size_t classes = decomposition.parts.back().label + 1;
  const std::uint32_t rest = classes == 2 ? largest_class(decomposition) : classes;
  FenceLayer first(decomposition);
  std::vector<Unit> scores(classes);
  for (std::size_t part = 0; part < decomposition.parts.size(); ++part) {
    const std::uint32_t label = decomposition.parts[part].label;
    if (label != rest) scores[label] = less_the_sum({1, 2}, first.fence(part));
  }
  if (classes == 2) scores[rest] = scaled(scores[1 - rest], -1);
  return {{first.layer, {first.layer.outputs(), scores, Activation::linear}}};
}

Network two_layer_cascade(const Decomposition& decomposition) {
  const std::uint32_t rest = largest_class(decomposition);
  FenceLayer first(decomposition);
  std::vector<Unit> indicators;
  std::vector<Unit> scores(decomposition.parts.back().label + 1, {{}, {-1, 2}});
  scores[rest].bias = Rational(1, 2);
  for (std::size_t part = 0; part < decomposition.parts.size(); ++part) {
    const std::uint32_t label = decomposition.parts[part].label;
    if (label == rest) continue;
    scores[label].terms.push_back({indicators.size(), 1});
    scores[rest].terms.push_back({indicators.size(), -1});
    indicators.push_back(less_the_sum(1, first.fence(part)));
  }
  return {{first.layer,
           {first.layer.outputs(), indicators},
           {indicators.size(), scores, Activation::linear}}};
}

Unfolding unfold(const Decomposition& decomposition) {
  const std::uint32_t rest = largest_class(decomposition);
  FenceLayer first(decomposition);
  std::vector<Part> parts;
  std::vector<Fence> fences;
  Part merged{rest, {}};
  for (std::size_t k = 0; k < decomposition.parts.size(); ++k) {
    const Part& part = decomposition.parts[k];
    if (part.label == rest) {
      merged.rows.insert(merged.rows.end(), part.rows.begin(), part.rows.end());
    } else {
      parts.push_back(part);
      fences.push_back(first.fence(k));
    }
  }
  std::ranges::sort(merged.rows);
  const std::size_t merged_at = rest == 0 ? 0 : parts.size();
  parts.insert(parts.begin() + merged_at, std::move(merged));

  Decomposition images{parts, {}, {}};
  for (std::size_t j = 0; j < parts.size(); ++j) images.between.emplace_back(j);
  for (std::size_t k = 0; k < fences.size(); ++k) {
    const std::size_t part = rest == 0 ? k + 1 : k;
    Separator& separator = images.separators.emplace_back(Separator{
        {IntegerVector(first.layer.outputs()), 1}, 1, std::vector<std::int8_t>(parts.size())});
    for (const std::size_t unit : fences[k]) separator.hyperplane.weights[unit] = -2;
    separator.sides[part] = 1;
    separator.sides[merged_at] = -1;
    images.between[std::max(part, merged_at)][std::min(part, merged_at)] = k;
  }
  return {{{first.layer}}, std::move(images)};
}

}  // namespace hullproof
