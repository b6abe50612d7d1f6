// The values of one node in floats, for several points or linear forms at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hullproof {

/// A *row* for each value, and in it a *lane* for each point or form. A row that is not `on` is 0,
/// whatever its memory holds. So a form costs only its window: the values on which it depends.
template <class T>
class Batch {
 public:
  /// The number of lanes is a multiple of this.
  static constexpr std::size_t group = 64 / sizeof(T);

  Batch() = default;
  Batch(std::size_t width, std::size_t lanes) { reset(width, lanes); }

  /// Turns all rows off. It rounds the lanes up.
  void reset(std::size_t width, std::size_t lanes) {
    groups_ = (lanes + group - 1) / group;
    if (memory_.size() < (width + 1) * groups_) memory_ = std::vector<Group>((width + 1) * groups_);
    on.assign(width, 0);
    std::fill_n(row(width), this->lanes(), 0);
  }
  void clear() { std::ranges::fill(on, 0); }

  std::size_t width() const { return on.size(); }
  std::size_t lanes() const { return groups_ * group; }

  /// The memory of a row. Rows lie one after the other.
  T* row(std::size_t k) { return memory_[k * groups_].lanes; }
  const T* row(std::size_t k) const { return memory_[k * groups_].lanes; }
  /// The values of a row, which need not be on.
  const T* operator[](std::size_t k) const { return row(on[k] != 0 ? k : width()); }
  /// Turns a row on, and keeps its values.
  T* edit(std::size_t k) {
    if (on[k] == 0) fill(k, 0);
    return row(k);
  }
  void fill(std::size_t k, T value) {
    for (std::size_t g = 0; g < groups_; ++g)
      std::ranges::fill(memory_[k * groups_ + g].lanes, value);
    on[k] = 1;
  }

  /// Each of these adds a sum over the rows c to the row `total`, which lies in a Batch too.
  /// This one adds the least that c · x can be, for an x between the row's two ends.
  void add_least(const double* lower, const double* upper, T* total) const;
  /// This one adds factor · |c| times the row's weight, which is 1 without any.
  void add_magnitudes(const double* weights, T factor, T* total) const;

  std::vector<std::uint8_t> on;

 private:
  struct alignas(64) Group {
    Group() {}  // NOLINT: memory that is left alone costs nothing until its row is turned on.
    T lanes[group];
  };

  std::size_t groups_ = 0;
  std::vector<Group> memory_;
};

}  // namespace hullproof
