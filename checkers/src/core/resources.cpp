#include "resources.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "rejection.hpp"

namespace hullproof_check {
namespace {

thread_local Resources* resources = nullptr;

double limbs(std::size_t bits) { return std::ceil(static_cast<double>(bits + 1) / 64); }

}  // namespace

Resources::Resources(std::size_t certificate_bytes, unsigned thread_limit)
    : steps_left(0x1p34 + 0x1p14 * certificate_bytes),
      matrix_bytes(0x1p29 + 0x1p7 * certificate_bytes),
      threads(thread_limit > 0 ? thread_limit : std::thread::hardware_concurrency()) {
  resources = this;
}

Resources::~Resources() { resources = nullptr; }

void spend(double steps) {
  require(resources->steps_left.fetch_sub(steps) >= steps,
          "it asks for more arithmetic than the limit for a certificate of its size");
}

void grant(double steps) { resources->steps_left += steps; }

double dot_steps(double length, std::size_t left_bits, std::size_t right_bits) {
  if (left_bits + right_bits < 112) return 32 + length;
  // GMP multiplies long numbers in far less than quadratic time.
  const double shorter = limbs(std::min(left_bits, right_bits));
  const double longer = limbs(std::max(left_bits, right_bits));
  return 32 + length * (12 + longer * std::min(shorter, 6 * std::sqrt(shorter)));
}

void require_room(double entries, std::size_t bits) {
  require(entries * (48 + 16 * limbs(bits)) <= resources->matrix_bytes,
          "it asks for more memory than the limit for a certificate of its size");
}

void for_blocks(std::size_t count, std::size_t block,
                const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t blocks = (count + block - 1) / block;
  std::vector<std::exception_ptr> failures(blocks);
  std::atomic<std::size_t> next = 0;
  const auto work = [&, shared = resources] {
    resources = shared;
    for (std::size_t k = next++; k < blocks; k = next++) {
      try {
        body(k * block, std::min(count, (k + 1) * block));
      } catch (...) {
        failures[k] = std::current_exception();
        next = blocks;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < std::min<std::size_t>(resources->threads, blocks)) {
        helpers.emplace_back(work);
      }
    } catch (const std::system_error&) {
      // The system grants no more threads: those that run take all the blocks.
    }
    work();
  }
  for (const std::exception_ptr& error : failures) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace hullproof_check
