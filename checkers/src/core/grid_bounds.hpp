// The rule of exact_bounds.hpp on a grid, with the same functions.
#pragma once

#include <mutex>

#include "grid.hpp"
#include "step.hpp"

namespace hullproof_check {

struct GridValues {
  std::vector<Ends> ends = {};
  NodeErrors<std::int64_t> errors = {};
  /// A node that follows another may keep slopes of its rule here, by unit and times 2^30.
  std::vector<std::int32_t> chords = {};
  /// GridBounds sets these: whether each value can be other than 0, and the sum of their reaches.
  std::vector<std::uint8_t> live = {};
  Int128 reach = 0;
};

class GridBounds {
 public:
  GridBounds(const Problem& problem, const Grid& grid);

  std::size_t bounded() const { return nodes_.size(); }
  void bound_next();
  void tighten(std::size_t node, SomeEnds chosen);
  void tighten(const Step& step);
  bool crosses(const Step& step) const;
  int sign_of_least(const Step& step) const;
  /// By the rule in fractions, on these bounds and the region's own box.
  int exact_sign_of_least(const Step& step) const;
  void narrow(const Step& step);
  void split(Place place, const std::optional<Rational>& at, bool upper_side);
  double bytes() const;

  const Problem& problem() const { return *problem_; }
  const Grid& grid() const { return *grid_; }
  const GridValues& of(std::size_t node) const { return *nodes_[node]; }
  Rational largest_reach() const;
  /// Gives the next node these bounds, in a pass that has no use for `memo`.
  void append(GridValues values);

  /// What an enclosed node's rule works out from its own bounds and its source's. Branches share it
  /// until those change, and then make(earlier) gives the next from the last one or from null.
  template <class Kept, class Make>
  const Kept& memo(std::size_t v, const Make& make) const {
    Memo& own = *memos_[v];
    const std::lock_guard lock(own.mutex);
    if (!own.is_fresh)
      own.kept = std::make_shared<Kept>(make(static_cast<const Kept*>(own.kept.get())));
    own.is_fresh = true;
    return *static_cast<const Kept*>(own.kept.get());
  }

  Dropped dropped;

 private:
  struct Memo {
    std::mutex mutex;
    std::shared_ptr<const void> kept;
    bool is_fresh = false;
  };

  Rational value_of(std::int64_t steps) const { return Rational(steps) >> grid_->bits; }
  std::shared_ptr<const GridValues> first_bounds(std::size_t v) const;
  void replace(std::size_t node, std::vector<Ends> ends);

  const Problem* problem_;
  const Grid* grid_;
  std::vector<std::shared_ptr<const GridValues>> nodes_;
  /// By node, up to the last enclosed one.
  std::vector<std::shared_ptr<Memo>> memos_;
};

}  // namespace hullproof_check
