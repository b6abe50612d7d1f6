#include "grid_product.hpp"

#include "lanes.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

/// Items by key. Its work does not grow with the number of keys that have none.
template <class Item>
class Buckets {
 public:
  void reset(std::size_t keys) {
    for (const std::uint32_t key : keys_) last_[key] = 0;
    keys_.clear();
    links_.clear();
    last_.resize(std::max(last_.size(), keys));
  }
  void add(std::uint32_t key, const Item& item) {
    if (last_[key] == 0) keys_.push_back(key);
    links_.emplace_back(item, last_[key]);
    last_[key] = links_.size();
  }

  const Indices& keys() const { return keys_; }
  template <class Visit>
  void for_key(std::uint32_t key, const Visit& visit) const {
    for (std::size_t k = last_[key]; k > 0; k = links_[k - 1].second) visit(links_[k - 1].first);
  }

 private:
  Indices keys_;
  /// An item is named by its position in `links_` plus 1, and is linked to the one before it.
  std::vector<std::size_t> last_;
  std::vector<std::pair<Item, std::size_t>> links_;
};

/// A *site* is a group of channels at one position. All channels of a site of the input are read by
/// the same rows, so one list of terms serves them all. A dense matrix has one site on each side.
template <std::size_t L>
class SiteProduct {
 public:
  std::size_t run(const GridOperand& a, const Share<L>& c, Live live, Share<L>& sums) {
    const Convolution shape = a.map->as_convolution();
    const auto filters = static_cast<std::uint32_t>(shape.output_channels / shape.groups);
    const auto area = static_cast<std::uint32_t>(shape.output_area());
    rows_.reset(shape.groups * area);
    for (std::size_t k = 0; k < c.size(); ++k) {
      if (c.values[k].is_zero()) continue;
      const std::uint32_t channel = area == 1 ? c.unit(k) : c.unit(k) / area;
      const std::uint32_t group = shape.groups == 1 ? 0 : channel / filters;
      rows_.add(c.unit(k) - (channel - group) * area, {&c.values[k], channel - group * filters});
    }
    std::size_t work = shape.taps() * rows_.keys().size();
    require_room(rows_.keys().size() * shape.taps() / 2.0, 1);
    readers_.reset(shape.groups * shape.input_area());
    by_site_.clear();
    for (const std::uint32_t site : rows_.keys()) {
      const std::size_t first = by_site_.size();
      rows_.for_key(site, [&](const Term<L>& term) { by_site_.push_back(term); });
      shape.for_taps(site % area, [&](std::size_t position, std::size_t tap) {
        readers_.add(site / area * shape.input_area() + position,
                     {first, by_site_.size() - first, tap * filters});
      });
    }
    for (const std::uint32_t site : readers_.keys()) {
      std::size_t count = 0;
      readers_.for_key(site, [&](const Reader reader) {
        if (terms_.size() < count + reader.count) terms_.resize(2 * (count + reader.count));
        std::ranges::transform(std::span(&by_site_[reader.first], reader.count), &terms_[count],
                               [&](Term<L> own) {
                                 return Term<L>{own.coefficients, own.place + reader.place};
                               });
        count += reader.count;
      });
      add_site(a, shape, site, {terms_.data(), count}, live, sums);
      work += (count + 2) * shape.reads();
    }
    return work;
  }

 private:
  /// The rows of one site of the output, and where their tap starts in each column.
  struct Reader {
    std::size_t first;
    std::size_t count;
    std::size_t place;
  };

  void add_site(const GridOperand& a, const Convolution& shape, std::size_t site,
                std::span<const Term<L>> terms, Live live, Share<L>& sums) {
    const std::size_t area = shape.input_area();
    const std::size_t reads = shape.reads();
    const std::size_t position = site % area;
    const std::size_t length = shape.taps() * (shape.output_channels / shape.groups);
    channels_.resize(reads);
    std::size_t count = 0;
    for (std::size_t channel = site / area * reads, end = channel + reads; channel < end;
         ++channel) {
      channels_[count] = channel;
      count += live[channel * area + position];
    }
    for (std::size_t k = 0; k < count; k += columns_together) {
      Columns columns;
      for (std::size_t m = 0; m < columns_together; ++m)
        columns[m] = &a.columns[channels_[std::min(k + m, count - 1)] * length];
      const auto found = column_sums(terms, columns);
      for (std::size_t m = 0; m < std::min(columns_together, count - k); ++m)
        sums[channels_[k + m] * area + position] = found[m];
    }
  }

  Buckets<Term<L>> rows_;
  Buckets<Reader> readers_;
  std::vector<Term<L>> by_site_, terms_;
  Indices channels_;
};

/// For one form, vector instructions can run along the rows of a dense matrix.
std::size_t product_by_rows(const GridOperand& a, const Share<1>& c, Live live, Share<1>& sums) {
  std::vector<std::int64_t> all(live.size());
  for (std::size_t k = 0; k < c.size(); ++k) {
    if (c.values[k][0] != 0)
      add_row(static_cast<std::int32_t>(c.values[k][0]), &a.weights[c.unit(k) * live.size()], all);
  }
  for (std::uint32_t j = 0; j < live.size(); ++j) {
    if (live[j] != 0) sums[j][0] = all[j];
  }
  return (c.size() + 2) * live.size();
}

}  // namespace

template <std::size_t L>
std::size_t transposed_product(const GridOperand& a, const Share<L>& c, Live live, Share<L>& sums) {
  if (!a.columns.empty()) {
    if constexpr (L == 1) {
      if (!a.map->convolution()) return product_by_rows(a, c, live, sums);
    }
    thread_local SiteProduct<L> product;
    return product.run(a, c, live, sums);
  }
  std::size_t work = 0;
  for (std::size_t k = 0; k < c.size(); ++k) {
    const Lanes<L>& own = c.values[k];
    if (own.is_zero()) continue;
    work += a.map->stored(c.unit(k));
    a.map->for_row(c.unit(k), [&](std::size_t j, std::size_t place) {
      if (live[j] != 0) add_multiple(a.weights[place], own, sums[j]);
    });
  }
  return work;
}

template std::size_t transposed_product(const GridOperand&, const Share<1>&, Live, Share<1>&);
template std::size_t transposed_product(const GridOperand&, const Share<wide>&, Live, Share<wide>&);

}  // namespace hullproof_check
