// The values of one node in floats, for several points or linear forms at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace hullproof {

/// A *row* for each value, and in it a *lane* for each point or form. A row is 0 until it is turned
/// *on*, and only then takes memory or time. So a form costs only its window: the values on which
/// it depends.
template <class T>
class Batch {
 public:
  /// The number of lanes is a multiple of this.
  static constexpr std::size_t group = 64 / sizeof(T);

  Batch() = default;
  Batch(std::size_t width, std::size_t lanes) { reset(width, lanes); }

  /// Turns all rows off. It rounds the lanes up.
  void reset(std::size_t width, std::size_t lanes) {
    clear();
    groups_ = (lanes + group - 1) / group;
    if (memory_.size() < (width + 1) * groups_) memory_ = std::vector<Group>((width + 1) * groups_);
    slots_.resize(width);
    rows_.resize(std::max(rows_.size(), width));
    std::fill_n(at(0), this->lanes(), 0);
  }
  void clear() {
    if (8 * count_ > width()) {
      std::ranges::fill(slots_, 0);
    } else {
      for (const std::uint32_t k : rows()) slots_[k] = 0;
    }
    count_ = 0;
  }

  std::size_t width() const { return slots_.size(); }
  std::size_t lanes() const { return groups_ * group; }

  bool is_on(std::size_t k) const { return slots_[k] != 0; }
  /// Those that are on, in the order in which they were turned on.
  std::span<const std::uint32_t> rows() const { return {rows_.data(), count_}; }
  /// The values of a row, which need not be on.
  const T* operator[](std::size_t k) const { return at(slots_[k]); }
  /// Turns a row on. If it was off, the caller must write all its lanes.
  T* row(std::size_t k) {
    if (!is_on(k)) {
      rows_[count_] = static_cast<std::uint32_t>(k);
      slots_[k] = static_cast<std::uint32_t>(++count_);
    }
    return at(slots_[k]);
  }
  /// Turns a row on, and keeps its values.
  T* edit(std::size_t k) {
    if (!is_on(k)) fill(k, 0);
    return at(slots_[k]);
  }
  void fill(std::size_t k, T value) {
    T* const own = row(k);
    for (std::size_t l = 0; l < lanes(); l += group) std::fill_n(own + l, group, value);
  }
  /// Turns all rows on, keeps their values, and lays them one after the other. Returns the first.
  T* in_order();

  /// The memory holds a row of zeros, and then the rows() in their order. This is a row's place.
  std::uint32_t slot(std::size_t k) const { return slots_[k]; }
  T* at(std::size_t slot) { return memory_[slot * groups_].lanes; }
  const T* at(std::size_t slot) const { return memory_[slot * groups_].lanes; }

  /// Each of these adds a sum over the rows c to the row `total`, which lies in a Batch too.
  /// This one adds the least that c · x can be, for an x between the row's two ends.
  void add_least(const double* lower, const double* upper, T* total) const;
  /// This one adds factor · |c| times the row's weight, which is 1 without any.
  void add_magnitudes(const double* weights, T factor, T* total) const;

 private:
  struct alignas(64) Group {
    Group() {}  // NOLINT: memory that is left alone costs nothing until its row is turned on.
    T lanes[group];
  };

  std::size_t groups_ = 0;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> slots_, rows_;
  std::vector<Group> memory_;
};

}  // namespace hullproof
