#include "semidefinite.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {

/// M is LDLᵀ plus a diagonally dominant matrix, and both of these are positive semidefinite.
void require_semidefinite(const Object& owner, const char* key, std::size_t n,
                          const Symmetric& matrix) {
  within(key, [&] {
    const Object witness = owner.object(key, {"columns", "factor", "diagonal"});
    const std::size_t columns = witness.count("columns", 0, max_width);
    const Matrix factor = witness.rows("factor", columns, n);
    spend(512.0 * n * n);
    const Matrix square = row_products(
        factor, witness.has("diagonal")
                    ? row_products(factor, nonnegative_diagonal(witness.row("diagonal", columns)))
                    : factor);
    std::vector<Rational> diagonal(n);
    std::vector<Rational> others(n);
    for (std::size_t i = 0; i < n; ++i) {
      diagonal[i] = matrix(i, i) - square.at(i, i);
      for (std::size_t j = 0; j < i; ++j) {
        const Rational magnitude = abs(matrix(i, j) - square.at(i, j));
        spend(dot_steps(16, bits_of(magnitude), bits_of(others[i]) + bits_of(others[j])));
        others[i] += magnitude;
        others[j] += magnitude;
      }
    }
    for (std::size_t i = 0; i < n; ++i) {
      require_that(diagonal[i], Is::at_least, others[i], "row ", i,
                   " of M - L D L^T, its diagonal entry and the rest");
    }
  });
}

/// By elimination. A semidefinite matrix with a zero on its diagonal has a zero row there.
std::size_t semidefinite_rank(const Matrix& matrix) {
  const std::size_t n = matrix.rows();
  spend(dot_steps(8.0 * n * n * n, n * matrix.bits(), n * matrix.bits()));
  std::vector<Rational> rest(n * n);
  for (std::size_t k = 0; k < n * n; ++k) rest[k] = matrix.numerator(k / n, k % n);
  std::size_t rank = 0;
  for (std::size_t k = 0; k < n; ++k) {
    if (rest[k * n + k] == 0) continue;
    ++rank;
    for (std::size_t i = k + 1; i < n; ++i) {
      const Rational factor = rest[i * n + k] / rest[k * n + k];
      for (std::size_t j = k + 1; j < n; ++j) rest[i * n + j] -= factor * rest[k * n + j];
    }
  }
  return rank;
}

void QuadraticForm::add(const Rational& factor, const Linear& a, const Linear& b) {
  for (const auto& [i, left] : a) {
    for (const auto& [j, right] : b) {
      Rational& term = terms_[{std::max(i, j), std::min(i, j)}];
      term += times(times(factor, left), right);
      spend(dot_steps(16, bits_of(term), bits_of(term)));
      require_room(2.0 * terms_.size(), bits_of(term));
    }
  }
}

void QuadraticForm::require_dominant() const {
  std::map<std::size_t, Rational> spare;
  for (const auto& [place, term] : terms_) {
    if (place.first == place.second) {
      spare[place.first] += term;
    } else {
      for (const std::size_t k : {place.first, place.second}) spare[k] -= abs(term) / 2;
    }
    spend(dot_steps(16, bits_of(term), bits_of(spare[place.first]) + bits_of(spare[place.second])));
  }
  for (const auto& [k, left] : spare) {
    require_that(left, Is::at_least, 0, "row ", k,
                 " of the form, its diagonal entry less the rest");
  }
}

}  // namespace hullproof_check
