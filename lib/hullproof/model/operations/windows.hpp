// Which values of its source each value of a node reads.
#pragma once

#include <algorithm>
#include <map>
#include <memory>

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// Value i reads a *window* of the source: the *members* first(i) … first(i + 1) − 1, each of which
/// stands for one of the source's values. Copies share their lists.
class Windows {
 public:
  /// Value i reads value i alone.
  explicit Windows(std::size_t width = 0) : size_(width) {}
  /// `values` lists the source's values, window after window.
  Windows(const Rows& sizes, Rows values) : size_(sizes.size()) {
    std::vector<std::size_t> starts(size_ + 1);
    for (std::size_t i = 0; i < size_; ++i) starts[i + 1] = starts[i] + sizes[i];
    lists_ = std::make_shared<const Lists>(Lists{std::move(starts), std::move(values)});
  }

  std::size_t size() const { return size_; }
  std::size_t members() const { return lists_ ? lists_->values.size() : size_; }
  std::size_t first(std::size_t value) const { return lists_ ? lists_->starts[value] : value; }
  /// The source's value for which a member stands.
  std::size_t operator[](std::size_t member) const {
    return lists_ ? lists_->values[member] : member;
  }
  /// The value in whose window a member lies.
  std::size_t owner(std::size_t member) const {
    if (!lists_) return member;
    return std::ranges::upper_bound(lists_->starts, member) - lists_->starts.begin() - 1;
  }

  /// The sizes and the members, under the keys that a certificate gives them.
  std::map<std::string, Rows> lists() const;
  /// Throws InputError unless each window has some members, all below that.
  void require_within(std::size_t source_width) const;

  bool operator==(const Windows& other) const {
    return lists_ && other.lists_ ? *lists_ == *other.lists_
                                  : lists_ == other.lists_ && size_ == other.size_;
  }

 private:
  struct Lists {
    std::vector<std::size_t> starts;
    Rows values;
    bool operator==(const Lists&) const = default;
  };

  std::size_t size_;
  std::shared_ptr<const Lists> lists_;
};

}  // namespace hullproof
