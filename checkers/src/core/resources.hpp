// Threads, and limits on work and memory that grow with the certificate, so that a small file
// cannot ask for much. The estimates here can only cause a rejection, never an acceptance.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

// GCC compiles a loop with this mark twice, and the loader picks the copy that the processor can
// run.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define HULLPROOF_CHECK_WIDE [[gnu::target_clones("avx2", "default")]]
#else
#define HULLPROOF_CHECK_WIDE
#endif

namespace hullproof_check {

/// The resources of one check. While it lives, the functions below draw on it.
class Resources {
 public:
  Resources(std::size_t certificate_bytes, unsigned thread_limit);
  Resources(const Resources&) = delete;
  ~Resources();

  std::atomic<double> steps_left;
  double matrix_bytes;
  unsigned threads;
};

/// Announces work. A step is a product of machine integers.
void spend(double steps);
/// Raises the limit on work, for text that asks for more of it than numbers do.
void grant(double steps);
/// The items of a loop, once its work is announced.
template <class Items>
const Items& metered(const Items& items) {
  spend(32.0 * items.size());
  return items;
}
/// The steps in a dot product of integers with these numbers of bits.
double dot_steps(double length, std::size_t left_bits, std::size_t right_bits);
/// Announces a matrix with this many entries of this many bits.
void require_room(double entries, std::size_t bits);

/// Calls body(begin, end) on blocks of [0, count), and rethrows the failure of the earliest block.
void for_blocks(std::size_t count, std::size_t block,
                const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace hullproof_check
