// Compiles the file that includes this once for each set of vector instructions, with Highway. That
// file first names itself in HWY_TARGET_INCLUDE, and puts its kernels in HWY_NAMESPACE. There is no
// include guard, since each pass needs its own copy of the last part.

// SSSE3 would serve few processors, and the vectors of SVE and RISC-V cannot be kept in arrays.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "hullproof/simd/instructions.hpp"

#ifndef HULLPROOF_KERNEL
/// The copy of a kernel for the instructions in use. Highway's own choice would need its shared
/// library, which takes 6 ms to load.
#if HWY_ARCH_X86_64
#define HULLPROOF_KERNEL(name)                                                         \
  kernel_for(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), \
             HWY_CHOOSE_AVX3(name))
#else
#define HULLPROOF_KERNEL(name) HWY_STATIC_DISPATCH(name)
#endif
#endif

namespace hullproof::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Vectors of at most 64 bytes, so that a row of a Batch is a whole number of them.
template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;
template <class T>
constexpr std::size_t vector_lanes = hn::MaxLanes(Tag<T>());

}  // namespace hullproof::HWY_NAMESPACE
