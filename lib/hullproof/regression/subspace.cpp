#include "hullproof/regression/subspace.hpp"

#include <algorithm>

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

Rows evenly_spaced(const Rows& rows, std::size_t count) {
  if (rows.size() <= count) return rows;
  Rows chosen;
  for (std::size_t k = 0; k < count; ++k) chosen.push_back(rows[k * rows.size() / count]);
  return chosen;
}

void keep_rows(Rows& rows, const std::function<bool(std::uint32_t)>& passes) {
  constexpr std::uint32_t gone = -1;
  parallel_blocks(rows.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      if (!passes(rows[k])) rows[k] = gone;
    }
  });
  std::erase(rows, gone);
}

Subspace::Subspace(const Design& design) : design_(&design) {
  std::vector<IntegerVector> units(design.width(), IntegerVector(design.width()));
  for (std::size_t k = 0; k < units.size(); ++k) units[k][k] = 1;
  set_basis(std::move(units));
}

void Subspace::set_basis(std::vector<IntegerVector> basis) {
  basis_ = std::move(basis);
  forms_.clear();
  for (const IntegerVector& vector : basis_) forms_.emplace_back(*design_, vector);
}

IntegerVector Subspace::combined(const IntegerVector& weights) const {
  IntegerVector sum(design_->width());
  for (std::size_t k = 0; k < basis_.size(); ++k) {
    for (std::size_t j = 0; j < sum.size() && weights[k] != 0; ++j) {
      mpz_addmul(sum[j].get_mpz_t(), weights[k].get_mpz_t(), basis_[k][j].get_mpz_t());
    }
  }
  make_primitive(sum);
  return sum;
}

IntegerVector Subspace::projected(std::span<const std::uint32_t> comparisons) const {
  IntegerVector cells(comparisons.size() * dimension());
  parallel_blocks(comparisons.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t k = 0; k < dimension(); ++k) {
        if (forms_[k].sign_at(comparisons[i]) != 0)
          cells[i * dimension() + k] = forms_[k].at(comparisons[i]);
      }
    }
  });
  return cells;
}

void Subspace::drop_vanishing(Rows& comparisons) const {
  keep_rows(comparisons, [&](std::uint32_t comparison) {
    return std::ranges::any_of(
        forms_, [&](const Design::Form& form) { return form.sign_at(comparison) != 0; });
  });
}

void Subspace::restrict_to(std::span<const std::uint32_t> comparisons) {
  IntegerVector cells = projected(comparisons);
  IntegerMatrix equations(comparisons.size(), dimension());
  for (std::size_t k = 0; k < cells.size(); ++k)
    equations(k / dimension(), k % dimension()) = std::move(cells[k]);
  // FLINT reads a kernel off the reduced row echelon form, which keeps the basis in echelon form.
  std::vector<IntegerVector> basis = kernel(equations);
  for (IntegerVector& vector : basis) vector = combined(vector);
  set_basis(std::move(basis));
}

Rows Subspace::restrict_to_all(Rows comparisons, const Budget& budget) {
  Rows used;
  for (drop_vanishing(comparisons); !comparisons.empty(); drop_vanishing(comparisons)) {
    budget.poll();
    const Rows some = evenly_spaced(comparisons, dimension());
    restrict_to(some);
    used.insert(used.end(), some.begin(), some.end());
  }
  return used;
}

}  // namespace hullproof
