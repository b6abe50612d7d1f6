#include "hullproof/simd/batch.hpp"

#define HWY_TARGET_INCLUDE "hullproof/simd/batch.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

template <class T>
void add_least(const Batch<T>& batch, const double* lower, const double* upper, T* total) {
  const Tag<T> tag;
  const std::size_t lanes = batch.lanes();
  const T* row = batch.row(0);
  for (std::size_t i = 0, width = batch.width(); i < width; ++i, row += lanes) {
    if (batch.on[i] == 0) continue;
    const auto least = hn::Set(tag, static_cast<T>(lower[i]));
    const auto most = hn::Set(tag, static_cast<T>(upper[i]));
    for (std::size_t l = 0; l < lanes; l += vector_lanes<T>) {
      const auto c = hn::Load(tag, row + l);
      hn::Store(hn::Load(tag, total + l) + hn::Min(c * least, c * most), tag, total + l);
    }
  }
}

template <class T>
void add_magnitudes(const Batch<T>& batch, const double* weights, T factor, T* total) {
  const Tag<T> tag;
  const std::size_t lanes = batch.lanes();
  const T* row = batch.row(0);
  for (std::size_t i = 0, width = batch.width(); i < width; ++i, row += lanes) {
    if (batch.on[i] == 0) continue;
    const auto weight =
        hn::Set(tag, weights == nullptr ? factor : factor * static_cast<T>(weights[i]));
    for (std::size_t l = 0; l < lanes; l += vector_lanes<T>) {
      hn::Store(hn::MulAdd(hn::Abs(hn::Load(tag, row + l)), weight, hn::Load(tag, total + l)), tag,
                total + l);
    }
  }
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
