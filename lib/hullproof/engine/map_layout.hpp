// The tables through which the products of a FloatMap find their rows and weights.
#pragma once

#include <tuple>

#include "hullproof/model/linear_map.hpp"

namespace hullproof {

/// A map or its transpose, from *sources* to *targets*. A *site* is some values that the map treats
/// alike: the channels of one group at one position of a convolution, a whole side of a dense
/// matrix, or one value of a sparse one.
struct MapLayout {
  /// Channel k of a target site takes channel m of the source `site` times the weight at `weight`
  /// + k · `weight_step` + m.
  struct Link {
    std::uint32_t site;
    std::uint32_t weight;
  };
  struct Source {
    std::uint32_t site;
    std::uint32_t channel;
  };

  std::size_t sites() const { return first_targets.size(); }
  std::span<const Link> links_of(std::size_t site) const {
    return {links.data() + starts[site], links.data() + starts[site + 1]};
  }

  /// By target site. Its channels lie `target_step` apart.
  std::vector<std::uint32_t> first_targets;
  std::vector<std::size_t> starts = {0};
  std::vector<Link> links;
  std::uint32_t targets = 1;
  std::uint32_t target_step = 1;
  std::size_t weight_step = 0;
  /// By value, unless each is a site of its own.
  std::vector<Source> sources;
  std::uint32_t source_channels = 1;
  std::size_t most_links = 0;
  /// In the order in which a product reads them.
  std::tuple<std::vector<float>, std::vector<double>> weights;
};

/// `weights` are at the places of the exact ones.
MapLayout layout_of(const LinearMap& map, const std::vector<double>& weights, bool transposed);

}  // namespace hullproof
