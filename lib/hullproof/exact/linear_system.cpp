#include "hullproof/exact/linear_system.hpp"

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

#include "hullproof/exact/flint_thread.hpp"
#include "hullproof/exact/lifting.hpp"

namespace hullproof {
namespace {

class FlintMatrix {
 public:
  FlintMatrix(std::size_t rows, std::size_t columns) {
    free_flint_cache_with_thread();
    fmpz_mat_init(matrix_, rows, columns);
  }
  explicit FlintMatrix(const IntegerMatrix& source) : FlintMatrix(source.rows(), source.columns()) {
    for (std::size_t i = 0; i < source.rows(); ++i) {
      for (std::size_t j = 0; j < source.columns(); ++j) set(i, j, source(i, j));
    }
  }
  FlintMatrix(const FlintMatrix&) = delete;
  FlintMatrix& operator=(const FlintMatrix&) = delete;
  ~FlintMatrix() { fmpz_mat_clear(matrix_); }

  fmpz_mat_struct* handle() { return matrix_; }
  fmpz* entry(std::size_t i, std::size_t j) { return fmpz_mat_entry(matrix_, i, j); }
  void set(std::size_t i, std::size_t j, const Integer& value) {
    fmpz_set_mpz(entry(i, j), value.get_mpz_t());
  }
  Integer get(std::size_t i, std::size_t j) {
    Integer value;
    fmpz_get_mpz(value.get_mpz_t(), entry(i, j));
    return value;
  }

 private:
  fmpz_mat_t matrix_;
};

bool solves(const IntegerMatrix& a, const ScaledVector& x, const IntegerVector& b) {
  Integer sum;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    sum = -b[i] * x.denominator;
    for (std::size_t j = 0; j < a.columns(); ++j) {
      mpz_addmul(sum.get_mpz_t(), x.numerators[j].get_mpz_t(), a(i, j).get_mpz_t());
    }
    if (sum != 0) return false;
  }
  return true;
}

/// Reads a solution off the reduced row echelon form of [A b], with the free unknowns at 0.
std::optional<ScaledVector> solve_by_elimination(const IntegerMatrix& a, const IntegerVector& b) {
  const std::size_t n = a.columns();
  FlintMatrix system(a.rows(), n + 1);
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < n; ++j) system.set(i, j, a(i, j));
    system.set(i, n, b[i]);
  }
  FlintMatrix reduced(a.rows(), n + 1);
  FlintMatrix denominator(1, 1);
  const std::size_t pivots =
      fmpz_mat_rref(reduced.handle(), denominator.entry(0, 0), system.handle());
  ScaledVector x{IntegerVector(n), 1};
  for (std::size_t i = 0, j = 0; i < pivots; ++i) {
    while (fmpz_is_zero(reduced.entry(i, j)) != 0) ++j;
    if (j == n) return std::nullopt;
    const Integer pivot = reduced.get(i, j);
    x.numerators[j] = reduced.get(i, n) * sgn(pivot);
    x.denominator = abs(pivot);
  }
  return x;
}

}  // namespace

std::optional<ScaledVector> solve(const IntegerMatrix& a, const IntegerVector& b,
                                  const Budget& budget) {
  constexpr std::size_t lifting_pays_from = 12;
  if (a.columns() >= lifting_pays_from) {
    std::optional<ScaledVector> x = solve_by_lifting(a, b, budget);
    if (x && solves(a, *x, b)) return x;
  }
  budget.poll();
  return solve_by_elimination(a, b);
}

std::size_t rank(const IntegerMatrix& a) { return fmpz_mat_rank(FlintMatrix(a).handle()); }

std::vector<IntegerVector> kernel(const IntegerMatrix& a) {
  FlintMatrix columns(a.columns(), a.columns());
  std::vector<IntegerVector> basis(fmpz_mat_nullspace(columns.handle(), FlintMatrix(a).handle()));
  for (std::size_t k = 0; k < basis.size(); ++k) {
    for (std::size_t j = 0; j < a.columns(); ++j) basis[k].push_back(columns.get(j, k));
    make_primitive(basis[k]);
  }
  return basis;
}

IntegerMatrix row_products(const IntegerMatrix& a) {
  FlintMatrix left(a);
  FlintMatrix right(a.columns(), a.rows());
  FlintMatrix product(a.rows(), a.rows());
  fmpz_mat_transpose(right.handle(), left.handle());
  fmpz_mat_mul(product.handle(), left.handle(), right.handle());
  IntegerMatrix result(a.rows(), a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.rows(); ++j) result(i, j) = product.get(i, j);
  }
  return result;
}

}  // namespace hullproof
