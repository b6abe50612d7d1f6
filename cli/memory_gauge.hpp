#pragma once

#include <array>

namespace hullproof::cli {

/// Tells that memory is about to run out, while a search can still stop and have its results
/// checked. Once it has run out, GMP cannot go on, or the system ends the process.
class MemoryGauge {
 public:
  /// Takes the limits from `ulimit`, the process's control group and the machine's free memory.
  MemoryGauge();

  /// Whether seven eighths of the room that there was at first are used.
  bool is_low() const;

 private:
  /// In bytes: of the address space, of what is resident, and of the data.
  std::array<double, 3> marks_;
};

}  // namespace hullproof::cli
