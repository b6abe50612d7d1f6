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
  /// The count of coefficients.
  std::size_t width() const { return by_coefficient_.size(); }
  std::vector<IntegerVector> basis() const;
  /// One coefficient of each vector of the basis.
  const SparseVector& coefficient(std::size_t j) const { return by_coefficient_[j]; }
  /// Σ weights[k] · basis[k], in lowest terms.
  IntegerVector combined(IntegerVector weights) const;
  /// The weights that give one of its vectors.
  Vector weights_of(const IntegerVector& vector) const;
  /// The products of each of these rows with the basis.
  std::vector<SparseVector> projected(std::span<const std::uint32_t> comparisons) const;

  /// Drops the rows that are 0 on the whole subspace.
  void drop_vanishing(Rows& comparisons) const;
  /// Keeps the part on which these rows are 0. Returns some of them that have that effect alone.
  Rows restrict_to(const Rows& comparisons, const Budget& budget);
  /// The same for very many rows.
  Rows restrict_to_all(Rows comparisons, const Budget& budget);

 private:
  void set_basis(std::vector<SparseVector> basis);
  /// Calls visit(k, products with the basis) for each of the rows, from several threads.
  void project(std::span<const std::uint32_t> comparisons,
               const std::function<void(std::size_t, SparseVector)>& visit) const;

  const Design* design_;
  std::vector<SparseVector> basis_;
  std::vector<SparseVector> by_coefficient_;
  /// The coefficients that are not 0 throughout.
  Design::Columns moving_;
};

/// At most `count` of the rows, evenly spaced.
Rows evenly_spaced(const Rows& rows, std::size_t count);

}  // namespace hullproof
