// Integer vectors that are mostly 0, and their combinations.
#pragma once

#include <cstdint>
#include <optional>

#include "hullproof/exact/number.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct SparseEntry {
  std::uint32_t index;
  Integer value;
};
/// The entries that are not 0, in increasing order of index.
using SparseVector = std::vector<SparseEntry>;

SparseVector sparse_vector(IntegerVector values);
IntegerVector dense_vector(const SparseVector& vector, std::size_t length);
void make_primitive(SparseVector& vector);
/// The columns of a matrix, from its rows.
std::vector<SparseVector> columns_of(const std::vector<SparseVector>& rows, std::size_t columns);

/// A sum of multiples of vectors. Using one for many sums saves its allocations.
class SparseSum {
 public:
  explicit SparseSum(std::size_t length) : sums_(length), is_touched_(length) {}

  void add(const Integer& factor, const SparseVector& vector);
  /// Adds Σ weights[k] · vectors[k].
  void add(const SparseVector& weights, const std::vector<SparseVector>& vectors);
  /// Gives the sum, and starts again at 0.
  SparseVector take();

 private:
  IntegerVector sums_;
  std::vector<char> is_touched_;
  std::vector<std::uint32_t> touched_;
};

/// Weights under which the vectors add up to `total`, if there are any. The vectors whose weights
/// are not 0 are independent.
std::optional<ScaledVector> weights_for(const std::vector<SparseVector>& vectors,
                                        const SparseVector& total, const Budget& budget);

}  // namespace hullproof
