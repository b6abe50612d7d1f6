#include "hullproof/simd/batch.hpp"

#define HWY_TARGET_INCLUDE "hullproof/simd/batch.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

/// Adds term(c, i) for each row c that is on. A group's sums stay in registers meanwhile.
template <class T, class Term>
HWY_INLINE void add_terms(const Batch<T>& batch, T* total, const Term& term) {
  const Tag<T> tag;
  constexpr std::size_t vectors = Batch<T>::group / vector_lanes<T>;
  const std::size_t lanes = batch.lanes();
  if (batch.rows().empty()) return;
  for (std::size_t l = 0; l < lanes; l += Batch<T>::group) {
    hn::Vec<Tag<T>> sums[vectors];
#pragma GCC unroll 16
    for (std::size_t v = 0; v < vectors; ++v)
      sums[v] = hn::Load(tag, total + l + v * vector_lanes<T>);
    const T* row = batch.at(0) + l;
    for (const std::uint32_t i : batch.rows()) {
      row += lanes;
#pragma GCC unroll 16
      for (std::size_t v = 0; v < vectors; ++v)
        sums[v] = sums[v] + term(hn::Load(tag, row + v * vector_lanes<T>), i);
    }
#pragma GCC unroll 16
    for (std::size_t v = 0; v < vectors; ++v)
      hn::Store(sums[v], tag, total + l + v * vector_lanes<T>);
  }
}

template <class T>
void add_least(const Batch<T>& batch, const double* lower, const double* upper, T* total) {
  add_terms(batch, total, [&](hn::Vec<Tag<T>> c, std::size_t i) HWY_ATTR {
    return hn::Min(c * hn::Set(Tag<T>(), static_cast<T>(lower[i])),
                   c * hn::Set(Tag<T>(), static_cast<T>(upper[i])));
  });
}

template <class T>
void add_magnitudes(const Batch<T>& batch, const double* weights, T factor, T* total) {
  add_terms(batch, total, [&](hn::Vec<Tag<T>> c, std::size_t i) HWY_ATTR {
    return hn::Abs(c) *
           hn::Set(Tag<T>(), weights == nullptr ? factor : factor * static_cast<T>(weights[i]));
  });
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {

template <class T>
void Batch<T>::add_least(const double* lower, const double* upper, T* total) const {
  HULLPROOF_KERNEL(add_least<T>)(*this, lower, upper, total);
}

template <class T>
void Batch<T>::add_magnitudes(const double* weights, T factor, T* total) const {
  HULLPROOF_KERNEL(add_magnitudes<T>)(*this, weights, factor, total);
}

template <class T>
T* Batch<T>::in_order() {
  for (std::size_t k = 0; k < width(); ++k) {
    T* const own = edit(k);
    if (slots_[k] == k + 1) continue;
    std::swap_ranges(own, own + lanes(), at(k + 1));
    const std::uint32_t other = rows_[k];
    std::swap(rows_[k], rows_[slots_[k] - 1]);
    std::swap(slots_[k], slots_[other]);
  }
  return at(0) + lanes();
}

template class Batch<float>;
template class Batch<double>;

Instructions& instructions() {
  static Instructions widest = [] {
#if HWY_ARCH_X86_64
    if (!__builtin_cpu_supports("sse4.2")) return Instructions::portable;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2")) {
      return Instructions::sse4;
    }
    const bool is_wide = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                         __builtin_cpu_supports("avx512bw");
    return is_wide ? Instructions::avx512 : Instructions::avx2;
#else
    return Instructions::portable;
#endif
  }();
  return widest;
}

}  // namespace hullproof
#endif
