// A product takes only the sources that are on and the targets that are wanted. Half of a network's
// units are dead within a small region, and a form on a convolution is 0 outside its window.
#include "hullproof/engine/float_map.hpp"

#include <utility>

#define HWY_TARGET_INCLUDE "hullproof/engine/float_map.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

template <class T>
class BlockProduct {
 public:
  std::size_t run(const MapLayout& layout, const T* weights, const Batch<T>& from,
                  const std::uint8_t* wanted, Batch<T>& to) {
    // Copies, since the compiler must take any store to a list for one that may change the layout.
    const MapLayout::Source step = layout.step;
    const std::size_t repeats = layout.repeats;
    const std::size_t all_targets = layout.targets;
    const std::size_t target_step = layout.target_step;
    const std::uint8_t* const on = from.on.data();
    const std::uint8_t* const any_on = repeated_sources(layout, from);
    sources_.resize(std::max(sources_.size(), layout.most_sources * repeats + 1));
    targets_.resize(all_targets + tile);
    MapLayout::Source* const sources = sources_.data();
    std::uint32_t* const targets = targets_.data();
    std::size_t products = 0;
    for (const MapLayout::Block& block : layout.blocks) {
      const std::size_t first = block.first_target;
      if (all_targets == 1 && wanted != nullptr && wanted[first] == 0) continue;
      std::size_t count = 0;
      for (auto [index, weight] : block.sources) {
        for (std::size_t r = any_on[index] != 0 ? repeats : 0; r > 0; --r) {
          sources[count] = {index, weight};
          count += on[index];
          index += step.index;
          weight += step.weight;
        }
      }
      std::size_t target_count = 0;
      for (std::uint32_t k = 0; count > 0 && k < all_targets; ++k) {
        targets[target_count] = k;
        target_count += wanted == nullptr ? 1 : wanted[first + k * target_step];
      }
      products += count * target_count;
      if (target_count == 1) {
        add_to_one(weights + targets[0] * layout.weight_step, count, from, to,
                   first + targets[0] * target_step);
      }
      if (target_count <= 1) continue;
      std::fill_n(targets + target_count, tile - 1, targets[0]);
      const bool gathers = target_count > 4 * tile && (step.index > 1 || from.lanes() > group);
      if (gathers) gather(count, from);
      for (std::size_t t = 0; t < target_count; t += tile) {
        const std::span own(targets + t, std::min(tile, target_count - t));
        gathers ? add_to_tile<true>(layout, first, weights, count, own, gathered_, to)
                : add_to_tile<false>(layout, first, weights, count, own, from, to);
      }
    }
    return products * (from.lanes() / group);
  }

 private:
  static constexpr std::size_t group = Batch<T>::group;
  static constexpr std::size_t vectors = group / vector_lanes<T>;
  /// The sums of so many targets fill eight registers, and a source is loaded once for them all.
  static constexpr std::size_t tile = std::max<std::size_t>(8 / vectors, 1);

  /// For each source of a block: whether any of those that it stands for is on.
  const std::uint8_t* repeated_sources(const MapLayout& layout, const Batch<T>& from) {
    if (layout.repeats == 1) return from.on.data();
    const std::size_t area = layout.step.index;
    any_on_.assign(area == 1 && layout.blocks.size() == 1 ? 1 : from.width(), 0);
    if (any_on_.size() == 1) return &(any_on_[0] = 1);
    for (std::size_t start = 0; start < from.width(); start += area) {
      std::uint8_t* const any = &any_on_[start / area / layout.repeats * layout.repeats * area];
      const std::uint8_t* const on = &from.on[start];
#pragma omp simd
      for (std::size_t k = 0; k < area; ++k) any[k] |= on[k];
    }
    return any_on_.data();
  }

  HWY_INLINE void add_to_one(const T* weights, std::size_t count, const Batch<T>& from,
                             Batch<T>& to, std::size_t target) const {
    const T* const before = to[target];
    T* const after = to.row(target);
    const T* const values = from.row(0);
    for (std::size_t l = 0, lanes = from.lanes(); l < lanes; l += group) {
      hn::Vec<Tag<T>> sums[vectors];
#pragma GCC unroll 16
      for (std::size_t v = 0; v < vectors; ++v)
        sums[v] = hn::Load(tag_, before + l + v * vector_lanes<T>);
      for (const auto [index, weight] : std::span(sources_).first(count)) {
#pragma GCC unroll 16
        for (std::size_t v = 0; v < vectors; ++v) {
          sums[v] = hn::MulAdd(hn::Load(tag_, values + index * lanes + l + v * vector_lanes<T>),
                               hn::Set(tag_, weights[weight]), sums[v]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t v = 0; v < vectors; ++v)
        hn::Store(sums[v], tag_, after + l + v * vector_lanes<T>);
    }
    to.on[target] = 1;
  }

  /// Group after group. In place, the channels of one position may lie a power of two apart, and
  /// would evict each other from the cache.
  void gather(std::size_t count, const Batch<T>& from) {
    const std::size_t groups = from.lanes() / group;
    if (gathered_.width() < count * groups) gathered_.reset(count * groups, group);
    T* to = gathered_.row(0);
    for (std::size_t l = 0; l < from.lanes(); l += group) {
      for (std::size_t s = 0; s < count; ++s, to += group) {
        const T* const row = from.row(sources_[s].index) + l;
        for (std::size_t k = 0; k < group; k += vector_lanes<T>)
          hn::Store(hn::Load(tag_, row + k), tag_, to + k);
      }
    }
  }

  /// The list of targets goes on to a whole tile.
  template <bool is_gathered>
  void add_to_tile(const MapLayout& layout, std::size_t first, const T* weights, std::size_t count,
                   std::span<const std::uint32_t> targets, const Batch<T>& from,
                   Batch<T>& to) const {
    const T* own[tile];
    const T* before[tile];
    T* after[tile];
#pragma GCC unroll 16
    for (std::size_t t = 0; t < tile; ++t) {
      const std::size_t k = targets.data()[t];
      own[t] = weights + k * layout.weight_step;
      before[t] = to[first + k * layout.target_step];
      after[t] = to.row(first + k * layout.target_step);
    }
    const MapLayout::Source* const sources = sources_.data();
    const T* const start = from.row(0);
    for (std::size_t l = 0, lanes = to.lanes(); l < lanes; l += group) {
      hn::Vec<Tag<T>> sums[tile * vectors];
#pragma GCC unroll 16
      for (std::size_t k = 0; k < tile * vectors; ++k)
        sums[k] = hn::Load(tag_, before[k / vectors] + l + k % vectors * vector_lanes<T>);
      for (std::size_t s = 0; s < count; ++s) {
        const T* const values =
            start + (is_gathered ? l * count + s * group : sources[s].index * lanes + l);
#pragma GCC unroll 16
        for (std::size_t k = 0; k < tile * vectors; ++k) {
          sums[k] = hn::MulAdd(hn::Load(tag_, values + k % vectors * vector_lanes<T>),
                               hn::Set(tag_, own[k / vectors][sources[s].weight]), sums[k]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t k = 0; k < tile * vectors; ++k) {
        if (k / vectors < targets.size())
          hn::Store(sums[k], tag_, after[k / vectors] + l + k % vectors * vector_lanes<T>);
      }
    }
    for (const std::uint32_t k : targets) to.on[first + k * layout.target_step] = 1;
  }

  Tag<T> tag_;
  std::vector<MapLayout::Source> sources_;
  std::vector<std::uint32_t> targets_;
  std::vector<std::uint8_t> any_on_;
  Batch<T> gathered_;
};

template <class T>
std::size_t add_blocks(const MapLayout& layout, const T* weights, const Batch<T>& from,
                       const std::uint8_t* wanted, Batch<T>& to) {
  thread_local BlockProduct<T> product;
  return product.run(layout, weights, from, wanted, to);
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {
namespace {

MapLayout sparse_layout(const LinearMap& map, bool transposed) {
  MapLayout layout;
  for (std::uint32_t t = 0; t < (transposed ? map.columns() : map.rows()); ++t)
    layout.blocks.push_back({t, {}});
  for (std::uint32_t i = 0; i < map.rows(); ++i) {
    map.for_row(i, [&](std::uint32_t j, std::uint32_t place) {
      layout.blocks[transposed ? j : i].sources.push_back({transposed ? i : j, place});
    });
  }
  for (const MapLayout::Block& block : layout.blocks)
    layout.most_sources = std::max(layout.most_sources, block.sources.size());
  return layout;
}

MapLayout layout_of(const LinearMap& map, bool transposed) {
  if (!map.convolution() && !map.is_dense()) return sparse_layout(map, transposed);
  // A dense matrix is a convolution on one position.
  const Convolution shape = map.convolution().value_or(Convolution{map.columns(), map.rows()});
  struct Side {
    std::uint32_t channels, area, weight_step;
  };
  const auto narrow = [](std::size_t count) { return static_cast<std::uint32_t>(count); };
  Side from = {narrow(shape.input_channels / shape.groups), narrow(shape.input_area()),
               narrow(shape.taps())};
  Side to = {narrow(shape.output_channels / shape.groups), narrow(shape.output_area()),
             narrow(shape.filter_size())};
  const std::uint32_t weights_a_group = to.channels * to.weight_step;
  if (transposed) std::swap(from, to);
  MapLayout layout{
      {}, to.channels, to.area, to.weight_step, from.channels, {from.area, from.weight_step}};
  layout.most_sources = shape.taps();
  for (std::uint32_t g = 0; g < shape.groups; ++g) {
    for (std::uint32_t position = 0; position < to.area; ++position)
      layout.blocks.push_back({g * to.channels * to.area + position, {}});
    for (std::uint32_t out = 0; out < shape.output_area(); ++out) {
      shape.for_taps(out, [&](std::uint32_t in, std::uint32_t tap) {
        layout.blocks[g * to.area + (transposed ? in : out)].sources.push_back(
            {g * from.channels * from.area + (transposed ? out : in), g * weights_a_group + tap});
      });
    }
  }
  return layout;
}

}  // namespace

FloatMap::FloatMap(LinearMap given, long exponent)
    : exact(std::move(given)),
      weights(exact.weights().doubles(exponent)),
      floats_(weights.begin(), weights.end()),
      forward_(layout_of(exact, false)),
      backward_(layout_of(exact, true)) {}

std::size_t FloatMap::add(const MapLayout& layout, const Batch<float>& from,
                          const std::uint8_t* wanted, Batch<float>& to) const {
  return HULLPROOF_KERNEL(add_blocks<float>)(layout, floats_.data(), from, wanted, to);
}

std::size_t FloatMap::add(const MapLayout& layout, const Batch<double>& from,
                          const std::uint8_t* wanted, Batch<double>& to) const {
  return HULLPROOF_KERNEL(add_blocks<double>)(layout, weights.data(), from, wanted, to);
}

}  // namespace hullproof
#endif
