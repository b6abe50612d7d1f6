// Encloses the least and the greatest value of each output on a region. Each question asks for a
// little more than the best inputs have reached, so its answer is a proof or a better input.
#pragma once

#include "hullproof/regions/search.hpp"

namespace hullproof {

class OutputRange {
 public:
  /// End 2k is the least value of output k, and end 2k + 1 the least of its negative.
  struct End {
    /// No input gets below this.
    std::optional<Rational> bound;
    /// This input gets at least as low as `reached`.
    std::optional<Rational> reached;
    RegionPoint input;
  };

  /// It refers to the search.
  OutputRange(const RegionSearch& search, Region region, Caution caution)
      : ends(2 * search.graph().outputs()),
        search_(search),
        region_(std::move(region)),
        caution_(caution) {}

  /// An attack, and bounds without any split.
  void start(const Budget& budget);
  /// After that, it goes on until the two numbers of each end are within `gap` times the spread of
  /// its output. Returns whether more time would add nothing.
  bool narrow(const Rational& gap, const Budget& budget);
  bool is_within(const Rational& gap) const;
  /// That an end is below its number, or with `or_equal` at most that.
  static Case below(std::size_t end, const Rational& number, bool or_equal);

  std::vector<End> ends;
  /// That no end gets below its bound, or to it if `bounds_are_open`.
  std::optional<RegionProof> proof;
  bool bounds_are_open = false;

 private:
  void take(const RegionPoint& point);
  Rational allowance(std::size_t end, const Rational& gap) const;

  const RegionSearch& search_;
  Region region_;
  Caution caution_;
  /// The question that has run out of time, and how far it has come.
  std::vector<Rational> asked_;
  std::shared_ptr<const Unfinished> unfinished_;
};

}  // namespace hullproof
