#include "lanes.hpp"

#include "resources.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace hullproof_check {
namespace {

template <std::size_t L>
HULLPROOF_CHECK_WIDE std::array<Int128, L> summed_magnitudes(const std::vector<Lanes<L>>& values) {
  Lanes<L> high = {};
  Lanes<L> low = {};
  for (const Lanes<L>& lanes : values) {
#pragma GCC unroll 1
    for (std::size_t l = 0; l < L; ++l) {
      const std::uint64_t magnitude = std::abs(lanes[l]);
      high[l] += magnitude >> 32;
      low[l] += magnitude & 0xFFFFFFFF;
    }
  }
  std::array<Int128, L> norms = {};
  for (std::size_t l = 0; l < L; ++l) norms[l] = (Int128{high[l]} << 32) + low[l];
  return norms;
}

template <std::size_t L>
HULLPROOF_CHECK_WIDE void shift(std::vector<Lanes<L>>& values, const std::array<int, L>& bits) {
  // Adding 2^63 lets a shift without a sign do the work, for which there is a vector instruction.
  constexpr std::uint64_t offset = std::uint64_t{1} << 63;
  std::array<std::uint64_t, L> left, right, before, after;
  for (std::size_t l = 0; l < L; ++l) {
    left[l] = std::clamp(bits[l], 0, 63);
    right[l] = std::clamp(-bits[l], 0, 63);
    before[l] = offset + (std::uint64_t{1} << right[l] >> 1);
    after[l] = offset >> right[l];
  }
  for (Lanes<L>& lanes : values) {
#pragma GCC unroll 1
    for (std::size_t l = 0; l < L; ++l) {
      lanes[l] =
          (((static_cast<std::uint64_t>(lanes[l]) << left[l]) + before[l]) >> right[l]) - after[l];
    }
  }
}

#ifdef __x86_64__
// Compilers do not find the instruction that multiplies the low halves of four 64-bit integers.
using Four [[gnu::vector_size(32), gnu::may_alias]] = long long;
constexpr std::size_t fours = wide / 4;

[[gnu::target("avx2")]] inline Four four_of(const Lanes<wide>& lanes, std::size_t k) {
  return reinterpret_cast<const Four*>(lanes.data())[k];
}

/// Each end is high · 2^32 + low, with two signed halves.
[[gnu::target("avx2")]] std::array<Int128, wide> least_sums_wide(const std::vector<Lanes<wide>>& c,
                                                                 const std::vector<Ends>& x) {
  Four high[fours] = {};
  Four low[fours] = {};
  for (std::size_t k = 0; k < c.size(); ++k) {
#pragma GCC unroll 4
    for (std::size_t f = 0; f < fours; ++f) {
      const Four factor = four_of(c[k], f);
      const Four end = factor < 0 ? _mm256_set1_epi64x(x[k].upper) : _mm256_set1_epi64x(x[k].lower);
      low[f] += _mm256_mul_epi32(factor, end);
      high[f] += _mm256_mul_epi32(factor, _mm256_srli_epi64(end + (1LL << 31), 32));
    }
  }
  std::array<Int128, wide> sums = {};
  for (std::size_t l = 0; l < wide; ++l)
    sums[l] = Int128{high[l / 4][l % 4]} * (Int128{1} << 32) + low[l / 4][l % 4];
  return sums;
}

[[gnu::target("avx2")]] std::array<Lanes<wide>, columns_together> column_sums_wide(
    std::span<const Term<wide>> terms, const Columns& columns) {
  std::array<Lanes<wide>, columns_together> result;
  // Eight sums at a time stay in registers.
  for (std::size_t f = 0; f < fours; f += 2) {
    Four sums[2 * columns_together] = {};
    for (const auto& [coefficients, place] : terms) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < 2 * columns_together; ++k) {
        sums[k] += _mm256_mul_epi32(four_of(*coefficients, f + k % 2),
                                    _mm256_set1_epi32(columns[k / 2][place]));
      }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < 2 * columns_together; ++k)
      reinterpret_cast<Four*>(result[k / 2].data())[f + k % 2] = sums[k];
  }
  return result;
}

[[gnu::target("avx2")]] void add_multiple_wide(std::int32_t weight, const Lanes<wide>& c,
                                               Lanes<wide>& sum) {
#pragma GCC unroll 4
  for (std::size_t f = 0; f < fours; ++f)
    reinterpret_cast<Four*>(sum.data())[f] +=
        _mm256_mul_epi32(four_of(c, f), _mm256_set1_epi32(weight));
}
#endif

}  // namespace

template <std::size_t L>
std::array<Int128, L> norms_of(const Share<L>& share) {
  return summed_magnitudes(share.values);
}

template <std::size_t L>
void rescale(Share<L>& share, const std::array<int, L>& exponents) {
  if (share.exponents == exponents) return;
  std::array<int, L> bits;
  for (std::size_t l = 0; l < L; ++l) bits[l] = share.exponents[l] - exponents[l];
  shift(share.values, bits);
  share.exponents = exponents;
}

template <std::size_t L>
std::array<Int128, L> least_sums(const std::vector<Lanes<L>>& c, const std::vector<Ends>& x) {
#ifdef __x86_64__
  if constexpr (L == wide) {
    if (__builtin_cpu_supports("avx2")) return least_sums_wide(c, x);
  }
#endif
  std::array<Int128, L> sums = {};
  for (std::size_t k = 0; k < c.size(); ++k) {
    for (std::size_t l = 0; l < L; ++l)
      sums[l] += Int128{c[k][l]} * (c[k][l] < 0 ? x[k].upper : x[k].lower);
  }
  return sums;
}

template <std::size_t L>
std::array<Lanes<L>, columns_together> column_sums(std::span<const Term<L>> terms,
                                                   const Columns& columns) {
#ifdef __x86_64__
  if constexpr (L == wide) {
    if (__builtin_cpu_supports("avx2")) return column_sums_wide(terms, columns);
  }
#endif
  std::array<Lanes<L>, columns_together> sums = {};
  for (const auto& [coefficients, place] : terms) {
#pragma GCC unroll 4
    for (std::size_t m = 0; m < columns_together; ++m) {
      for (std::size_t l = 0; l < L; ++l) sums[m][l] += (*coefficients)[l] * columns[m][place];
    }
  }
  return sums;
}

template <std::size_t L>
void add_multiple(std::int32_t weight, const Lanes<L>& c, Lanes<L>& sum) {
#ifdef __x86_64__
  if constexpr (L == wide) {
    if (__builtin_cpu_supports("avx2")) return add_multiple_wide(weight, c, sum);
  }
#endif
  for (std::size_t l = 0; l < L; ++l) sum[l] += c[l] * weight;
}

HULLPROOF_CHECK_WIDE void add_row(std::int32_t factor, const std::int32_t* row,
                                  std::span<std::int64_t> sums) {
  for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += std::int64_t{factor} * row[j];
}

template std::array<Int128, 1> norms_of(const Share<1>&);
template std::array<Int128, wide> norms_of(const Share<wide>&);
template void rescale(Share<1>&, const std::array<int, 1>&);
template void rescale(Share<wide>&, const std::array<int, wide>&);
template std::array<Int128, 1> least_sums(const std::vector<Lanes<1>>&, const std::vector<Ends>&);
template std::array<Int128, wide> least_sums(const std::vector<Lanes<wide>>&,
                                             const std::vector<Ends>&);
template std::array<Lanes<1>, columns_together> column_sums(std::span<const Term<1>>,
                                                            const Columns&);
template std::array<Lanes<wide>, columns_together> column_sums(std::span<const Term<wide>>,
                                                               const Columns&);
template void add_multiple(std::int32_t, const Lanes<1>&, Lanes<1>&);
template void add_multiple(std::int32_t, const Lanes<wide>&, Lanes<wide>&);

}  // namespace hullproof_check
