#include "hullproof/regression/subspace.hpp"

#include <algorithm>

#include "hullproof/exact/sparse_kernel.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

Rows evenly_spaced(const Rows& rows, std::size_t count) {
  if (rows.size() <= count) return rows;
  Rows chosen;
  for (std::size_t k = 0; k < count; ++k) chosen.push_back(rows[k * rows.size() / count]);
  return chosen;
}

Subspace::Subspace(const Design& design) : design_(&design) {
  std::vector<SparseVector> units;
  for (std::uint32_t j = 0; j < design.width(); ++j) units.push_back({{j, 1}});
  set_basis(std::move(units));
}

void Subspace::set_basis(std::vector<SparseVector> basis) {
  basis_ = std::move(basis);
  by_coefficient_ = columns_of(basis_, design_->width());
  Rows moving = run_of_rows(design_->width());
  std::erase_if(moving, [&](std::uint32_t j) { return by_coefficient_[j].empty(); });
  moving_ = design_->columns(moving);
}

std::vector<IntegerVector> Subspace::basis() const {
  std::vector<IntegerVector> vectors;
  for (const SparseVector& vector : basis_)
    vectors.push_back(dense_vector(vector, design_->width()));
  return vectors;
}

IntegerVector Subspace::combined(IntegerVector weights) const {
  SparseSum sum(design_->width());
  sum.add(sparse_vector(std::move(weights)), basis_);
  IntegerVector vector = dense_vector(sum.take(), design_->width());
  make_primitive(vector);
  return vector;
}

Vector Subspace::weights_of(const IntegerVector& vector) const {
  Vector weights;
  for (const SparseVector& own : basis_)
    weights.push_back(fraction(vector[own.back().index], own.back().value));
  return weights;
}

void Subspace::project(std::span<const std::uint32_t> comparisons,
                       const std::function<void(std::size_t, SparseVector)>& visit) const {
  parallel_blocks(comparisons.size(), 1024, [&](std::size_t begin, std::size_t end) {
    SparseSum products(dimension());
    const std::function add = [&](std::uint32_t j, const Integer& value) {
      products.add(value, by_coefficient_[j]);
    };
    for (std::size_t k = begin; k < end; ++k) {
      design_->for_entries(comparisons[k], moving_, add);
      visit(k, products.take());
    }
  });
}

std::vector<SparseVector> Subspace::projected(std::span<const std::uint32_t> comparisons) const {
  std::vector<SparseVector> rows(comparisons.size());
  project(comparisons, [&](std::size_t k, SparseVector row) { rows[k] = std::move(row); });
  return rows;
}

void Subspace::drop_vanishing(Rows& comparisons) const {
  constexpr std::uint32_t gone = -1;
  project(comparisons, [&](std::size_t k, const SparseVector& row) {
    if (row.empty()) comparisons[k] = gone;
  });
  std::erase(comparisons, gone);
}

Rows Subspace::restrict_to(const Rows& comparisons, const Budget& budget) {
  SparseKernel found = sparse_kernel(projected(comparisons), dimension(), budget);
  SparseSum sum(design_->width());
  for (SparseVector& vector : found.basis) {
    sum.add(vector, basis_);
    vector = sum.take();
    make_primitive(vector);
  }
  set_basis(std::move(found.basis));
  for (std::uint32_t& row : found.spanning) row = comparisons[row];
  return std::move(found.spanning);
}

Rows Subspace::restrict_to_all(Rows comparisons, const Budget& budget) {
  Rows used;
  for (; dimension() > 0 && !comparisons.empty(); drop_vanishing(comparisons)) {
    // Rows to spare make it likely that they span all that is common, which keeps the basis short.
    const Rows some = restrict_to(evenly_spaced(comparisons, 3 * dimension() + 20), budget);
    used.insert(used.end(), some.begin(), some.end());
  }
  return used;
}

}  // namespace hullproof
