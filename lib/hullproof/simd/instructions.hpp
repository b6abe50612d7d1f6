// Which vector instructions the kernels use.
#pragma once

#include <type_traits>

namespace hullproof {

enum class Instructions { portable, sse4, avx2, avx512 };

/// At first the widest that the processor has. A test may lower it while no kernel runs.
Instructions& instructions();

/// A copy is null where the compiler does not make it.
template <class Kernel>
Kernel kernel_for(Kernel portable, std::type_identity_t<Kernel> sse4,
                  std::type_identity_t<Kernel> avx2, std::type_identity_t<Kernel> avx512) {
  const Instructions widest = instructions();
  if (widest >= Instructions::avx512 && avx512 != nullptr) return avx512;
  if (widest >= Instructions::avx2 && avx2 != nullptr) return avx2;
  return widest >= Instructions::sse4 && sse4 != nullptr ? sse4 : portable;
}

}  // namespace hullproof
