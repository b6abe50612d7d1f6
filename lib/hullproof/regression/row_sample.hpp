// The rows of a design that a search looks at. It grows by those that contradict the search.
#pragma once

#include <variant>

#include "hullproof/regression/float_rows.hpp"
#include "hullproof/regression/logistic.hpp"
#include "hullproof/regression/subspace.hpp"

namespace hullproof {

class RowSample {
 public:
  /// It starts empty. Both must outlive it.
  RowSample(const Design& design, const Subspace& space);

  const Subspace& space() const { return space_; }
  /// All the rows that are not known to vanish on the subspace, in increasing order.
  const Rows& open() const { return open_; }
  /// Those in the sample. None of them vanishes.
  const Rows& rows() const { return rows_; }
  Rows rows_at(Rows positions) const;
  /// Their products with the basis of the subspace.
  const FloatRows& floats() const { return floats_; }

  /// Takes some of these rows, or all if they are few.
  void take_up(const Rows& comparisons);
  /// Takes and returns rows that tell all vectors of the subspace apart.
  Rows take_up_spanning(const Budget& budget);
  /// To be called when the subspace has shrunk.
  void follow_subspace();

  bool is_positive_on(const IntegerVector& direction) const;
  /// The rows that a vector of the subspace does not separate. Those that vanish on all of the
  /// subspace are no longer open instead.
  Rows contradicting(const IntegerVector& direction);

  /// Gordan's alternative, exactly, for the sample and one more form on the basis unless that is
  /// empty: a vector of the subspace that is positive on all, or the weights of the sample's rows
  /// in a sum that is 0 there.
  std::variant<IntegerVector, WeightedComparisons> normal_or_balance(const SparseVector& more,
                                                                     const Budget& budget) const;

 private:
  void add(Rows comparisons);

  const Design& design_;
  const Subspace& space_;
  Rows open_;
  Rows rows_;
  FloatRows floats_;
};

}  // namespace hullproof
