#include "hullproof/distances/audit/scaled_matrix.hpp"

#include "hullproof/run/parallel.hpp"

namespace hullproof {

ScaledMatrix::ScaledMatrix(const std::vector<Unit>& units, std::size_t inputs)
    : numerators(units.size(), inputs) {
  Vector weights;
  for (const Unit& unit : units) {
    for (const Term& term : unit.terms) weights.push_back(term.weight);
  }
  ScaledVector common = over_common_denominator(weights);
  denominator = common.denominator;
  auto next = common.numerators.begin();
  for (std::size_t u = 0; u < units.size(); ++u) {
    for (const Term& term : units[u].terms) numerators(u, term.input).swap(*next++);
  }
}

void ScaledMatrix::add(const Rational& factor, const ScaledMatrix& block, std::size_t row,
                       std::size_t column) {
  const Rational unit = factor / block.denominator;
  const Integer widening = lcm(denominator, unit.get_den()) / denominator;
  denominator *= widening;
  for (std::size_t i = 0; i < rows() && widening != 1; ++i) {
    for (std::size_t j = 0; j < columns(); ++j) numerators(i, j) *= widening;
  }
  const Integer multiple(unit * denominator);
  for (std::size_t i = 0; i < block.rows(); ++i) {
    for (std::size_t j = 0; j < block.columns(); ++j) {
      mpz_addmul(numerators(row + i, column + j).get_mpz_t(), multiple.get_mpz_t(),
                 block.numerators(i, j).get_mpz_t());
    }
  }
}

ScaledMatrix diagonal_matrix(const Vector& entries) {
  std::vector<Unit> rows(entries.size());
  for (std::size_t k = 0; k < entries.size(); ++k) rows[k].terms.push_back({k, entries[k]});
  return {rows, entries.size()};
}

ScaledMatrix transposed(const ScaledMatrix& a) {
  ScaledMatrix result(a.columns(), a.rows());
  result.denominator = a.denominator;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j) {
      if (sgn(a.numerators(i, j)) != 0) result.numerators(j, i) = a.numerators(i, j);
    }
  }
  return result;
}

ScaledMatrix product(const ScaledMatrix& a, const ScaledMatrix& b) {
  ScaledMatrix result(a.rows(), b.columns());
  result.denominator = a.denominator * b.denominator;
  parallel_for(a.rows(), [&](std::size_t i) {
    for (std::size_t k = 0; k < a.columns(); ++k) {
      if (sgn(a.numerators(i, k)) == 0) continue;
      for (std::size_t j = 0; j < b.columns(); ++j) {
        mpz_addmul(result.numerators(i, j).get_mpz_t(), a.numerators(i, k).get_mpz_t(),
                   b.numerators(k, j).get_mpz_t());
      }
    }
  });
  return result;
}

ScaledMatrix row_products(const ScaledMatrix& a) {
  ScaledMatrix result(0, 0);
  result.numerators = row_products(a.numerators);
  result.denominator = a.denominator * a.denominator;
  return result;
}

}  // namespace hullproof
