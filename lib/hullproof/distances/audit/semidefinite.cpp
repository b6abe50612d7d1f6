// The Cholesky factor is computed in integers, on M scaled to T with a diagonal below 4^bits. Each
// division leaves a remainder below 2^bits, and rounding M to T adds less than 1. So holding back
// n(2^bits + 1) of each diagonal entry makes T − LLᵀ dominant, and no product has to test it.
#include "hullproof/distances/audit/semidefinite.hpp"

#include <algorithm>

namespace hullproof {
namespace {

/// Rows of L in machine integers, for at most 54 bits.
struct ShortFactor {
  using Cell = std::int64_t;
  static Cell cell(const Integer& value) { return value.get_si(); }
  static void subtract_dot(Integer& rest, const Cell* left, const Cell* right, std::size_t count) {
    Int128 sum = 0;
    for (std::size_t k = 0; k < count; ++k) sum += Int128{left[k]} * right[k];
    if (sum != 0) rest -= to_integer(sum);
  }
};

struct LongFactor {
  using Cell = Integer;
  static const Integer& cell(const Integer& value) { return value; }
  static void subtract_dot(Integer& rest, const Cell* left, const Cell* right, std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      mpz_submul(rest.get_mpz_t(), left[k].get_mpz_t(), right[k].get_mpz_t());
    }
  }
};

Integer largest_diagonal(const ScaledMatrix& m) {
  Integer largest = 0;
  for (std::size_t i = 0; i < m.rows(); ++i) largest = std::max(largest, m.numerators(i, i));
  return largest;
}

template <class Factor>
std::optional<SemidefiniteWitness> fixed_point_cholesky(const ScaledMatrix& m, long bits,
                                                        const Budget& budget) {
  const std::size_t n = m.rows();
  const long size = static_cast<long>(bit_length(largest_diagonal(m))) -
                    static_cast<long>(bit_length(m.denominator)) + 1;
  const long places = bits - ((size + 1) >> 1);
  const Rational scale = power_of_two(2 * places) / m.denominator;
  const Integer held_back = ((Integer(1) << bits) + 1) * n;
  std::vector<std::vector<typename Factor::Cell>> rows(n);
  std::vector<std::size_t> first(n);  // Row i is zero before this column.
  Integer rest;
  for (std::size_t i = 0; i < n; ++i) {
    budget.poll();
    rows[i].resize(i + 1);
    while (first[i] < i && m.numerators(i, first[i]) == 0) ++first[i];
    for (std::size_t j = first[i]; j <= i; ++j) {
      rest = m.numerators(i, j) * scale.get_num() / scale.get_den();
      const std::size_t start = std::max(first[i], first[j]);
      Factor::subtract_dot(rest, &rows[i][start], &rows[j][start], j - start);
      if (j < i) {
        rest /= rows[j][j];
      } else {
        if (rest <= held_back) return std::nullopt;
        rest = sqrt(rest - held_back);
      }
      if (static_cast<long>(bit_length(rest)) > bits) return std::nullopt;
      rows[i][j] = Factor::cell(rest);
    }
  }
  SemidefiniteWitness witness{n, {}, Integer(1) << std::max(places, 0L), {}};
  for (const auto& row : rows) {
    for (Integer& entry : witness.factor.emplace_back(row.begin(), row.end())) {
      if (places < 0) entry <<= -places;
    }
  }
  return witness;
}

bool is_diagonally_dominant(const ScaledMatrix& m) {
  for (std::size_t i = 0; i < m.rows(); ++i) {
    Integer room = m.numerators(i, i);
    for (std::size_t j = 0; j < m.rows(); ++j) {
      if (j != i) room -= abs(m.numerators(std::max(i, j), std::min(i, j)));
    }
    if (room < 0) return false;
  }
  return true;
}

/// Bareiss's elimination: the pivot column, over the product of two pivots, is a column of LDLᵀ.
std::optional<SemidefiniteWitness> exact_ldl(const ScaledMatrix& m, const Budget& budget) {
  const std::size_t n = m.rows();
  IntegerMatrix rest = m.numerators;
  SemidefiniteWitness witness{n, std::vector<IntegerVector>(n), 1, Vector(n)};
  Integer previous = 1;
  for (std::size_t k = 0; k < n; ++k) {
    budget.poll();
    const Integer& pivot = rest(k, k);
    for (std::size_t i = k; i < n; ++i) {
      if (pivot <= 0 && rest(i, k) != 0) return std::nullopt;
      witness.factor[i].push_back(rest(i, k));
    }
    if (pivot == 0) continue;
    witness.diagonal[k] = fraction(1, pivot * previous * m.denominator);
    for (std::size_t i = k + 1; i < n; ++i) {
      for (std::size_t j = k + 1; j <= i; ++j) {
        rest(i, j) = (pivot * rest(i, j) - rest(i, k) * rest(j, k)) / previous;
      }
    }
    previous = pivot;
  }
  return witness;
}

}  // namespace

std::optional<SemidefiniteWitness> definite_witness(const ScaledMatrix& m, const Budget& budget) {
  std::optional<SemidefiniteWitness> witness = fixed_point_cholesky<ShortFactor>(m, 54, budget);
  constexpr std::size_t most_bits_in_a_row = 1 << 18;
  for (long bits = 96; !witness && bits <= 6144 && bits * m.rows() <= most_bits_in_a_row;
       bits *= 4) {
    witness = fixed_point_cholesky<LongFactor>(m, bits, budget);
  }
  return witness;
}

std::optional<SemidefiniteWitness> tight_witness(const ScaledMatrix& m, const Budget& budget) {
  const std::size_t n = m.rows();
  if (is_diagonally_dominant(m))
    return SemidefiniteWitness{0, std::vector<IntegerVector>(n), 1, {}};
  // The common denominator of D has about this many bits.
  if (n * n * bit_length(largest_diagonal(m)) > 100'000) return std::nullopt;
  return exact_ldl(m, budget);
}

bool plan_check(const std::vector<std::size_t>& rows, Budget& budget) {
  if (!budget.deadline) return true;
  // Measured on two cores of 2.6 GHz.
  std::chrono::duration<double> time(0);
  for (const double n : rows) time += std::chrono::duration<double>(n * n * (1.5e-6 + 1.5e-9 * n));
  if (Budget::Clock::now() + time * 4 / 3 > *budget.deadline) return false;
  *budget.deadline -= std::chrono::duration_cast<Budget::Clock::duration>(time);
  return true;
}

}  // namespace hullproof
