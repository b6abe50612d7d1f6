#include "hullproof/engine/map_layout.hpp"

#include <algorithm>
#include <numeric>

namespace hullproof {
namespace {

/// for_links(visit) calls visit(target site, link) for each link.
template <class ForLinks>
void add_links(MapLayout& layout, const ForLinks& for_links) {
  std::vector<std::size_t>& starts = layout.starts;
  starts.resize(layout.sites() + 1);
  for_links([&](std::size_t site, MapLayout::Link) { ++starts[site + 1]; });
  layout.most_links = std::ranges::max(starts);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  layout.links.resize(starts.back());
  std::vector<std::size_t> next = starts;
  for_links([&](std::size_t site, MapLayout::Link link) { layout.links[next[site]++] = link; });
}

MapLayout sparse_layout(const LinearMap& map, const std::vector<double>& weights, bool transposed) {
  MapLayout layout;
  layout.first_targets.resize(transposed ? map.columns() : map.rows());
  std::iota(layout.first_targets.begin(), layout.first_targets.end(), 0);
  add_links(layout, [&](const auto& visit) {
    for (std::uint32_t i = 0; i < map.rows(); ++i) {
      map.for_row(i, [&](std::uint32_t j, std::uint32_t place) {
        visit(transposed ? j : i, {transposed ? i : j, place});
      });
    }
  });
  layout.weights = {{weights.begin(), weights.end()}, weights};
  return layout;
}

/// By group, channel of the target, tap, and channel of the source. So a product reads the weights
/// of each target in one sweep.
std::vector<double> in_reading_order(const Convolution& shape, const std::vector<double>& weights,
                                     bool transposed) {
  const std::size_t reads = shape.input_channels / shape.groups;
  const std::size_t filters = shape.output_channels / shape.groups;
  const std::size_t taps = shape.taps();
  std::vector<double> ordered(weights.size());
  // So many filters at a time keep both sides of a transposition in the cache.
  constexpr std::size_t together = 16;
  for (std::size_t start = 0; start < weights.size(); start += filters * reads * taps) {
    for (std::size_t first = 0; first < filters; first += together) {
      for (std::size_t r = 0; r < reads; ++r) {
        for (std::size_t f = first; f < std::min(filters, first + together); ++f) {
          for (std::size_t tap = 0; tap < taps; ++tap) {
            ordered[start +
                    (transposed ? (r * taps + tap) * filters + f : (f * taps + tap) * reads + r)] =
                weights[start + (f * reads + r) * taps + tap];
          }
        }
      }
    }
  }
  return ordered;
}

}  // namespace

MapLayout layout_of(const LinearMap& map, const std::vector<double>& weights, bool transposed) {
  if (!map.convolution() && !map.is_dense()) return sparse_layout(map, weights, transposed);
  // A dense matrix is a convolution on one position.
  const Convolution shape = map.convolution().value_or(Convolution{map.columns(), map.rows()});
  struct Side {
    std::uint32_t channels, area;
  };
  const auto narrow = [](std::size_t count) { return static_cast<std::uint32_t>(count); };
  Side from = {narrow(shape.input_channels / shape.groups), narrow(shape.input_area())};
  Side to = {narrow(shape.output_channels / shape.groups), narrow(shape.output_area())};
  if (transposed) std::swap(from, to);
  MapLayout layout;
  layout.targets = to.channels;
  layout.target_step = to.area;
  layout.weight_step = shape.taps() * from.channels;
  layout.source_channels = from.channels;
  for (std::uint32_t g = 0; g < shape.groups; ++g) {
    for (std::uint32_t position = 0; position < to.area; ++position)
      layout.first_targets.push_back(g * to.channels * to.area + position);
    for (std::uint32_t channel = 0; from.channels > 1 && channel < from.channels; ++channel) {
      for (std::uint32_t position = 0; position < from.area; ++position)
        layout.sources.push_back({g * from.area + position, channel});
    }
  }
  add_links(layout, [&](const auto& visit) {
    for (std::uint32_t g = 0; g < shape.groups; ++g) {
      const std::uint32_t first = narrow(layout.weight_step * to.channels * g);
      for (std::uint32_t out = 0; out < shape.output_area(); ++out) {
        shape.for_taps(out, [&](std::uint32_t in, std::uint32_t tap) {
          visit(g * to.area + (transposed ? in : out),
                {g * from.area + (transposed ? out : in), first + tap * from.channels});
        });
      }
    }
  });
  auto& [floats, doubles] = layout.weights;
  doubles = in_reading_order(shape, weights, transposed);
  floats.assign(doubles.begin(), doubles.end());
  return layout;
}

}  // namespace hullproof
