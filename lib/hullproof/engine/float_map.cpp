// A product takes only the sources that are on and the targets that are wanted. Half of a network's
// units are dead within a small region, and a form on a convolution is 0 outside its window.
#include "hullproof/engine/float_map.hpp"

#include <utility>

#define HWY_TARGET_INCLUDE "hullproof/engine/float_map.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

template <class T>
class SiteProduct {
 public:
  std::size_t run(const MapLayout& layout, const MapLayout& opposite, const Batch<T>& from,
                  Wanted wanted, Batch<T>& to) {
    terms_.resize(std::max(terms_.size(), layout.most_links * layout.source_channels + 1));
    targets_.resize(std::max<std::size_t>(targets_.size(), layout.targets + tile));
    const std::span<const std::uint32_t> sites =
        layout.sources.empty() ? from.rows() : sort_by_site(layout, opposite.sites(), from);
    std::size_t products = 0;
    if (4 * sites.size() < opposite.sites()) {
      for (const std::uint32_t site : reached_from(sites, opposite, layout.sites()))
        products += add_site(layout, site, from, wanted, to);
    } else {
      for (std::size_t site = 0; site < layout.sites(); ++site)
        products += add_site(layout, site, from, wanted, to);
    }
    return products * (from.lanes() / group);
  }

 private:
  static constexpr std::size_t group = Batch<T>::group;
  static constexpr std::size_t vectors = group / vector_lanes<T>;
  /// The sums of so many targets fill eight registers, and a source is loaded once for them all.
  static constexpr std::size_t tile = std::max<std::size_t>(8 / vectors, 1);

  /// A source's slot in its batch, and the place of its weight for a site's first target.
  struct Term {
    std::uint32_t slot;
    std::uint32_t weight;
  };
  /// A part of `by_site_`.
  struct Bucket {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  /// Returns the sites that have a row which is on.
  std::span<const std::uint32_t> sort_by_site(const MapLayout& layout, std::size_t sites,
                                              const Batch<T>& from) {
    for (const std::uint32_t site : filled_) buckets_[site] = {};
    filled_.clear();
    buckets_.resize(std::max(buckets_.size(), sites));
    const std::uint32_t channels = layout.source_channels;
    by_site_.resize(std::max(by_site_.size(), std::min(sites, from.rows().size()) * channels));
    const MapLayout::Source* const sources = layout.sources.data();
    Bucket* const buckets = buckets_.data();
    Term* const by_site = by_site_.data();
    for (std::uint32_t slot = 0; const std::uint32_t k : from.rows()) {
      const auto [site, channel] = sources[k];
      Bucket& own = buckets[site];
      if (own.count == 0) {
        own.first = static_cast<std::uint32_t>(filled_.size()) * channels;
        filled_.push_back(site);
      }
      by_site[own.first + own.count++] = {++slot, channel};
    }
    return filled_;
  }

  /// The target sites that read one of these.
  std::span<const std::uint32_t> reached_from(std::span<const std::uint32_t> sites,
                                              const MapLayout& opposite, std::size_t all) {
    is_reached_.resize(std::max(is_reached_.size(), all));
    reached_.resize(std::max(reached_.size(), all + 1));
    std::uint8_t* const is_reached = is_reached_.data();
    std::uint32_t* const reached = reached_.data();
    std::size_t count = 0;
    for (const std::uint32_t site : sites) {
      for (const MapLayout::Link& link : opposite.links_of(site)) {
        reached[count] = link.site;
        count += 1 - std::exchange(is_reached[link.site], 1);
      }
    }
    for (std::size_t k = 0; k < count; ++k) is_reached[reached[k]] = 0;
    return {reached, count};
  }

  HWY_INLINE std::size_t list_terms(const MapLayout& layout, std::size_t site,
                                    const Batch<T>& from) {
    Term* const terms = terms_.data();
    std::size_t count = 0;
    if (layout.sources.empty()) {
      for (const auto [k, weight] : layout.links_of(site)) {
        terms[count] = {from.slot(k), weight};
        count += from.is_on(k) ? 1 : 0;
      }
      return count;
    }
    for (const auto [source, weight] : layout.links_of(site)) {
      const Bucket own = buckets_[source];
      for (const Term term : std::span(by_site_.data() + own.first, own.count))
        terms[count++] = {term.slot, term.weight + weight};
    }
    return count;
  }

  HWY_INLINE std::size_t add_site(const MapLayout& layout, std::size_t site, const Batch<T>& from,
                                  Wanted wanted, Batch<T>& to) {
    const std::size_t first = layout.first_targets[site];
    const std::size_t step = layout.target_step;
    std::uint32_t* const targets = targets_.data();
    std::size_t target_count = 0;
    for (std::uint32_t k = 0, end = layout.targets; k < end; ++k) {
      targets[target_count] = k;
      target_count += wanted.marks != nullptr
                          ? wanted.marks[first + k * step]
                          : static_cast<std::size_t>(!wanted.only_on || to.is_on(first + k * step));
    }
    const std::size_t count = target_count == 0 ? 0 : list_terms(layout, site, from);
    if (count == 0) return 0;
    const T* const weights = std::get<std::vector<T>>(layout.weights).data();
    // One target that is left over would waste most of a tile.
    const std::size_t tiled = target_count - (target_count % tile == 1 ? 1 : 0);
    if (tiled < target_count) {
      add_to_one(weights + targets[tiled] * layout.weight_step, count, from, to,
                 first + targets[tiled] * step);
    }
    std::fill_n(targets + target_count, tile - 1, targets[0]);
    const bool gathers = target_count > 4 * tile && from.lanes() > group;
    if (gathers) gather(count, from);
    for (std::size_t t = 0; t < tiled; t += tile) {
      const std::span own(targets + t, std::min(tile, tiled - t));
      gathers ? add_to_tile<true>(layout, first, weights, count, own, gathered_, to)
              : add_to_tile<false>(layout, first, weights, count, own, from, to);
    }
    return count * target_count;
  }

  HWY_INLINE void add_to_one(const T* weights, std::size_t count, const Batch<T>& from,
                             Batch<T>& to, std::size_t target) const {
    const T* const before = to[target];
    T* const after = to.row(target);
    const T* const values = from.at(0);
    for (std::size_t l = 0, lanes = from.lanes(); l < lanes; l += group) {
      hn::Vec<Tag<T>> sums[vectors];
#pragma GCC unroll 16
      for (std::size_t v = 0; v < vectors; ++v)
        sums[v] = hn::Load(tag_, before + l + v * vector_lanes<T>);
      for (const auto [slot, weight] : std::span(terms_).first(count)) {
#pragma GCC unroll 16
        for (std::size_t v = 0; v < vectors; ++v) {
          sums[v] = hn::MulAdd(hn::Load(tag_, values + slot * lanes + l + v * vector_lanes<T>),
                               hn::Set(tag_, weights[weight]), sums[v]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t v = 0; v < vectors; ++v)
        hn::Store(sums[v], tag_, after + l + v * vector_lanes<T>);
    }
  }

  /// Group after group, so that a tile reads its sources in one sweep.
  void gather(std::size_t count, const Batch<T>& from) {
    const std::size_t groups = from.lanes() / group;
    if (gathered_.width() < count * groups) gathered_.reset(count * groups, group);
    T* to = gathered_.at(1);
    for (std::size_t l = 0; l < from.lanes(); l += group) {
      for (std::size_t s = 0; s < count; ++s, to += group) {
        const T* const row = from.at(terms_[s].slot) + l;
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
    const Term* const terms = terms_.data();
    const T* const start = from.at(is_gathered ? 1 : 0);
    for (std::size_t l = 0, lanes = to.lanes(); l < lanes; l += group) {
      hn::Vec<Tag<T>> sums[tile * vectors];
#pragma GCC unroll 16
      for (std::size_t k = 0; k < tile * vectors; ++k)
        sums[k] = hn::Load(tag_, before[k / vectors] + l + k % vectors * vector_lanes<T>);
      for (std::size_t s = 0; s < count; ++s) {
        const T* const values =
            start + (is_gathered ? l * count + s * group : terms[s].slot * lanes + l);
#pragma GCC unroll 16
        for (std::size_t k = 0; k < tile * vectors; ++k) {
          sums[k] = hn::MulAdd(hn::Load(tag_, values + k % vectors * vector_lanes<T>),
                               hn::Set(tag_, own[k / vectors][terms[s].weight]), sums[k]);
        }
      }
#pragma GCC unroll 16
      for (std::size_t k = 0; k < tile * vectors; ++k) {
        if (k / vectors < targets.size())
          hn::Store(sums[k], tag_, after[k / vectors] + l + k % vectors * vector_lanes<T>);
      }
    }
  }

  Tag<T> tag_;
  std::vector<Term> terms_, by_site_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint32_t> filled_, reached_, targets_;
  std::vector<std::uint8_t> is_reached_;
  Batch<T> gathered_;
};

template <class T>
std::size_t add_sites(const MapLayout& layout, const MapLayout& opposite, const Batch<T>& from,
                      Wanted wanted, Batch<T>& to) {
  thread_local SiteProduct<T> product;
  return product.run(layout, opposite, from, wanted, to);
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {

FloatMap::FloatMap(LinearMap given, long exponent)
    : exact(std::move(given)),
      weights(exact.weights().doubles(exponent)),
      forward_(layout_of(exact, weights, false)),
      backward_(layout_of(exact, weights, true)) {}

template <class T>
std::size_t FloatMap::add(const MapLayout& layout, const MapLayout& opposite, const Batch<T>& from,
                          Wanted wanted, Batch<T>& to) {
  return HULLPROOF_KERNEL(add_sites<T>)(layout, opposite, from, wanted, to);
}

template std::size_t FloatMap::add(const MapLayout&, const MapLayout&, const Batch<float>&, Wanted,
                                   Batch<float>&);
template std::size_t FloatMap::add(const MapLayout&, const MapLayout&, const Batch<double>&, Wanted,
                                   Batch<double>&);

}  // namespace hullproof
#endif
