#include "lanes.hpp"

#include <algorithm>

#include "resources.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace hullproof_check {
namespace {

using Terms = std::vector<std::pair<std::uint32_t, std::int32_t>>;

template <std::size_t L>
void scatter(const Lanes<L>& d, const Terms& terms, Lanes<L>* sums) {
  for (const auto& [j, weight] : terms) {
    for (std::size_t l = 0; l < L; ++l) sums[j][l] += d[l] * weight;
  }
}

HULLPROOF_CHECK_WIDE void add_multiple(std::int32_t factor, const std::int32_t* row,
                                       std::size_t length, Lanes<1>* sums) {
  for (std::size_t j = 0; j < length; ++j) sums[j][0] += std::int64_t{factor} * row[j];
}

#ifdef __x86_64__
// Compilers do not find the instruction that multiplies the low halves of four 64-bit integers.
struct Wide {
  __m256i low;
  __m256i high;
};

[[gnu::target("avx2")]] inline Wide load(const Lanes<wide>& lanes) {
  const auto* halves = reinterpret_cast<const __m256i*>(lanes.data());
  return {_mm256_loadu_si256(halves), _mm256_loadu_si256(halves + 1)};
}

[[gnu::target("avx2")]] inline void store(Lanes<wide>& lanes, const Wide& value) {
  auto* halves = reinterpret_cast<__m256i*>(lanes.data());
  _mm256_storeu_si256(halves, value.low);
  _mm256_storeu_si256(halves + 1, value.high);
}

[[gnu::target("avx2")]] inline void add_product(Wide& sum, const Wide& d, std::int32_t weight) {
  const __m256i w = _mm256_set1_epi32(weight);
  sum.low = _mm256_add_epi64(sum.low, _mm256_mul_epi32(d.low, w));
  sum.high = _mm256_add_epi64(sum.high, _mm256_mul_epi32(d.high, w));
}

[[gnu::target("avx2")]] void scatter_wide(const Lanes<wide>& d, const Terms& terms,
                                          Lanes<wide>* sums) {
  const Wide factor = load(d);
  for (const auto& [j, weight] : terms) {
    Wide sum = load(sums[j]);
    add_product(sum, factor, weight);
    store(sums[j], sum);
  }
}

/// Four columns at a time, so that each coefficient is loaded once for them all.
[[gnu::target("avx2")]] void gather_wide(const GridOperand& a, const std::vector<Lanes<wide>>& d,
                                         const Indices& rows, const Indices& columns,
                                         Lanes<wide>* sums) {
  for (std::size_t k = 0; k < columns.size(); k += 4) {
    std::array<std::size_t, 4> j = {};
    std::array<const std::int32_t*, 4> weights = {};
    std::array<Wide, 4> sum = {};
    for (std::size_t m = 0; m < 4; ++m) {
      j[m] = columns[std::min(k + m, columns.size() - 1)];
      weights[m] = &a.columns[j[m] * d.size()];
    }
    for (const std::uint32_t i : rows) {
      const Wide factor = load(d[i]);
#pragma GCC unroll 4
      for (std::size_t m = 0; m < 4; ++m) add_product(sum[m], factor, weights[m][i]);
    }
#pragma GCC unroll 4
    for (std::size_t m = 0; m < 4; ++m) store(sums[j[m]], sum[m]);
  }
}

/// A tap is a column, and its place in each factor's filter. No column has two.
[[gnu::target("avx2")]] void add_taps(
    const std::vector<std::pair<Lanes<wide>, const std::int32_t*>>& factors, const Terms& taps,
    Lanes<wide>* sums) {
  for (std::size_t k = 0; k < taps.size(); k += 4) {
    std::array<std::pair<std::uint32_t, std::int32_t>, 4> own = {};
    std::array<Wide, 4> sum = {};
#pragma GCC unroll 4
    for (std::size_t m = 0; m < 4; ++m) {
      own[m] = taps[std::min(k + m, taps.size() - 1)];
      sum[m] = load(sums[own[m].first]);
    }
    for (const auto& [lanes, filter] : factors) {
      const Wide factor = load(lanes);
#pragma GCC unroll 4
      for (std::size_t m = 0; m < 4; ++m) add_product(sum[m], factor, filter[own[m].second]);
    }
#pragma GCC unroll 4
    for (std::size_t m = 0; m < 4; ++m) store(sums[own[m].first], sum[m]);
  }
}

/// The channels of one group and position read the same columns, at the same places of their
/// filters. Taking them together touches each sum once, and not once a channel.
std::size_t convolve_wide(const GridOperand& a, const Convolution& shape,
                          const std::vector<Lanes<wide>>& d, const Indices& rows,
                          const Indices& columns, std::vector<Lanes<wide>>& sums) {
  const std::size_t area = shape.output_area();
  const std::size_t group = area * (shape.output_channels / shape.groups);
  const std::size_t filter = shape.reads() * shape.taps();
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sorted;
  for (const std::uint32_t i : rows) sorted.emplace_back(i / group * area + i % area, i);
  std::ranges::sort(sorted);
  std::vector<std::uint8_t> wanted(sums.size());
  for (const std::uint32_t j : columns) wanted[j] = 1;
  std::vector<std::pair<Lanes<wide>, const std::int32_t*>> factors;
  Terms taps;
  for (std::size_t k = 0; k < sorted.size(); ++k) {
    const auto [position, i] = sorted[k];
    factors.emplace_back(d[i], &a.weights[i / area * filter]);
    if (k + 1 < sorted.size() && sorted[k + 1].first == position) continue;
    const std::size_t first = i / area * filter;
    a.map->for_row(i, [&](std::size_t j, std::size_t place) {
      if (wanted[j] != 0) taps.emplace_back(j, place - first);
    });
    add_taps(factors, taps, sums.data());
    factors.clear();
    taps.clear();
  }
  return rows.size() * filter;
}
#endif

}  // namespace

template <std::size_t L>
std::size_t transposed_product(const GridOperand& a, const std::vector<Lanes<L>>& d,
                               const Indices& rows, [[maybe_unused]] const Indices& columns,
                               std::vector<Lanes<L>>& sums) {
  void (*add_terms)(const Lanes<L>&, const Terms&, Lanes<L>*) = scatter<L>;
  if constexpr (L == 1) {
    if (!a.columns.empty()) {
      for (const std::uint32_t i : rows) {
        add_multiple(static_cast<std::int32_t>(d[i][0]), &a.weights[i * sums.size()], sums.size(),
                     sums.data());
      }
      return rows.size() * sums.size();
    }
  }
#ifdef __x86_64__
  if constexpr (L == wide) {
    if (__builtin_cpu_supports("avx2")) {
      add_terms = scatter_wide;
      if (const auto& shape = a.map->convolution())
        return convolve_wide(a, *shape, d, rows, columns, sums);
      if (!a.columns.empty()) {
        gather_wide(a, d, rows, columns, sums.data());
        return rows.size() * sums.size();
      }
    }
  }
#endif
  std::size_t products = 0;
  Terms terms;
  for (const std::uint32_t i : rows) {
    terms.resize(a.map->stored(i));
    auto* next = terms.data();
    a.map->for_row(i, [&](std::size_t j, std::size_t place) { *next++ = {j, a.weights[place]}; });
    terms.resize(next - terms.data());
    add_terms(d[i], terms, sums.data());
    products += a.map->stored(i);
  }
  return products;
}

template std::size_t transposed_product(const GridOperand&, const std::vector<Lanes<1>>&,
                                        const Indices&, const Indices&, std::vector<Lanes<1>>&);
template std::size_t transposed_product(const GridOperand&, const std::vector<Lanes<wide>>&,
                                        const Indices&, const Indices&, std::vector<Lanes<wide>>&);

}  // namespace hullproof_check
