// The vectors of coefficients on which some rows of a design are 0.
#pragma once

#include <span>

#include "hullproof/regression/design.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Its basis is in echelon form: the last entry of each vector that is not 0 is 0 in all the
/// others.
class Subspace {
 public:
  /// The whole space.
  explicit Subspace(const Design& design);

  std::size_t dimension() const { return basis_.size(); }
  const std::vector<IntegerVector>& basis() const { return basis_; }
  /// Σ weights[k] · basis[k], in lowest terms.
  IntegerVector combined(const IntegerVector& weights) const;
  /// The products of each of these rows with the basis, one row after the other.
  IntegerVector projected(std::span<const std::uint32_t> comparisons) const;

  /// Drops the rows that are 0 on the whole subspace.
  void drop_vanishing(Rows& comparisons) const;
  /// Keeps the part on which these rows are 0.
  void restrict_to(std::span<const std::uint32_t> comparisons);
  /// The same for very many rows. Returns a few of them that have that effect alone.
  Rows restrict_to_all(Rows comparisons, const Budget& budget);

 private:
  void set_basis(std::vector<IntegerVector> basis);

  const Design* design_;
  std::vector<IntegerVector> basis_;
  std::vector<Design::Form> forms_;
};

/// At most `count` of the rows, evenly spaced.
Rows evenly_spaced(const Rows& rows, std::size_t count);
/// Keeps the rows that pass a test, which is called from several threads.
void keep_rows(Rows& rows, const std::function<bool(std::uint32_t)>& passes);

}  // namespace hullproof
