// Numeric lifting. One floating-point LU factorisation gives some 30 more bits of the solution at
// each step, because the residual is kept exactly; continued fractions then turn the bits into
// fractions. A step is two machine-word passes over the matrix, where p-adic lifting first has to
// invert it modulo a prime.
#include "hullproof/exact/lifting.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/float_echelon.hpp"

namespace hullproof {
namespace {

/// The bits beyond those of the determinant that tell an integer from a near miss.
constexpr long guard_bits = 192;

/// x ≈ Σₛ digits[s] / 2^(shifts[0] + … + shifts[s]).
struct Expansion {
  std::vector<std::vector<std::int64_t>> digits;
  std::vector<int> shifts;
};

/// The products wrap around, but the true residual is small and so survives in `Word`.
template <class Word, class Signed>
std::optional<Expansion> expand(const IntegerMatrix& a, const IntegerVector& b,
                                const FloatEchelon& echelon, const Eigen::VectorXd& row_scales,
                                long bits, const Budget& budget) {
  const std::size_t n = echelon.rank();
  // A row that is mostly 0 lists the columns of its other entries, and any other row lists none.
  std::vector<std::vector<Word>> matrix;
  std::vector<std::vector<std::uint32_t>> where;
  std::vector<Word> residual;
  for (const std::size_t i : echelon.rows()) {
    std::vector<Word>& row = matrix.emplace_back();
    std::vector<std::uint32_t>& columns = where.emplace_back();
    for (const std::size_t j : echelon.columns()) row.push_back(low_word<Word>(a(i, j)));
    if (3 * std::ranges::count(row, 0) > 2 * std::ssize(row)) {
      for (std::uint32_t j = 0; j < n; ++j) {
        if (row[j] != 0) columns.push_back(j);
      }
      std::erase(row, 0);
    }
    residual.push_back(low_word<Word>(b[i]));
  }
  Expansion expansion;
  Eigen::VectorXd x(n);
  for (long reached = 0; reached < bits; reached += expansion.shifts.back()) {
    budget.poll();
    for (std::size_t i = 0; i < n; ++i) {
      x[i] = static_cast<double>(static_cast<Signed>(residual[i])) * row_scales[echelon.rows()[i]];
    }
    echelon.solve_in_place(x);
    if (!x.allFinite()) return std::nullopt;
    const int shift = 49 - std::ilogb(std::max(1.0, x.lpNorm<Eigen::Infinity>()));
    if (shift < 4) return std::nullopt;
    std::vector<std::int64_t>& digits = expansion.digits.emplace_back(n);
    for (std::size_t j = 0; j < n; ++j) digits[j] = std::llround(std::ldexp(x[j], shift));
    expansion.shifts.push_back(shift);
    for (std::size_t i = 0; i < n; ++i) {
      const std::vector<Word>& row = matrix[i];
      Word sum = 0;
      if (row.size() == n) {
#pragma GCC unroll 4
        for (std::size_t j = 0; j < n; ++j) sum += row[j] * static_cast<Word>(digits[j]);
      }
      for (std::size_t k = 0; k < where[i].size(); ++k)
        sum += row[k] * static_cast<Word>(digits[where[i][k]]);
      residual[i] = (residual[i] << shift) - sum;
    }
  }
  return expansion;
}

/// The fixed-point number value / 2^bits.
struct FixedPoint {
  Integer value;
  long bits = 0;
};

template <class Digit>
FixedPoint sum_digits(const Expansion& expansion, long bits, Digit digit_of) {
  FixedPoint sum;
  for (std::size_t s = 0; s < expansion.shifts.size() && sum.bits < bits; ++s) {
    sum.value <<= expansion.shifts[s];
    sum.value += digit_of(expansion.digits[s]);
    sum.bits += expansion.shifts[s];
  }
  return sum;
}

/// The denominator of the last convergent of x that has at most `bits` bits.
Integer convergent_denominator(const FixedPoint& x, std::size_t bits) {
  Integer large = Integer(1) << x.bits;
  Integer small = abs(x.value) % large;
  Integer previous = 0;
  Integer current = 1;
  Integer quotient;
  while (small != 0) {
    mpz_tdiv_qr(quotient.get_mpz_t(), large.get_mpz_t(), large.get_mpz_t(), small.get_mpz_t());
    previous += quotient * current;
    if (bit_length(previous) > bits) break;
    large.swap(small);
    previous.swap(current);
  }
  return current;
}

/// A random combination of the unknowns has their common denominator, up to a small factor that
/// the single unknowns then reveal. Only the combination needs all the digits.
ScaledVector reconstruct(const Expansion& expansion, long determinant_bits) {
  const std::size_t n = expansion.digits.front().size();
  std::minstd_rand random(1);
  std::vector<std::int64_t> mix(n);
  for (std::int64_t& factor : mix) factor = random();
  const FixedPoint mixed = sum_digits(expansion, 2 * determinant_bits + guard_bits, [&](auto& all) {
    Int128 sum = 0;
    for (std::size_t j = 0; j < n; ++j) sum += Int128{mix[j]} * all[j];
    return to_integer(sum);
  });
  ScaledVector x{{}, convergent_denominator(mixed, determinant_bits)};
  for (std::size_t j = 0; j < n; ++j) {
    FixedPoint entry = sum_digits(expansion, bit_length(x.denominator) + guard_bits,
                                  [&](auto& all) { return all[j]; });
    entry.value *= x.denominator;
    if (const Integer missing = convergent_denominator(entry, guard_bits / 4); missing != 1) {
      for (Integer& earlier : x.numerators) earlier *= missing;
      x.denominator *= missing;
      entry.value *= missing;
    }
    x.numerators.emplace_back(((entry.value >> (entry.bits - 1)) + 1) >> 1);
  }
  return x;
}

}  // namespace

std::optional<ScaledVector> solve_by_lifting(const IntegerMatrix& a, const IntegerVector& b,
                                             const Budget& budget) {
  Eigen::MatrixXd matrix(a.rows(), a.columns());
  Eigen::VectorXd row_scales(a.rows());
  std::size_t widest = 0;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    std::size_t bits = 0;
    for (std::size_t j = 0; j < a.columns(); ++j) bits = std::max(bits, bit_length(a(i, j)));
    widest = std::max({widest, bits, bit_length(b[i])});
    if (widest > 112) return std::nullopt;
    row_scales[i] = std::ldexp(1.0, -static_cast<int>(bits));
    for (std::size_t j = 0; j < a.columns(); ++j) matrix(i, j) = a(i, j).get_d() * row_scales[i];
  }
  const FloatEchelon echelon(std::move(matrix), 1e-12);
  if (echelon.rank() == 0) return std::nullopt;
  double determinant = echelon.log2_determinant();
  for (const std::size_t i : echelon.rows()) determinant -= std::log2(row_scales[i]);
  const long determinant_bits = std::max(0L, std::lround(determinant)) + 16;
  const long bits = 2 * determinant_bits + guard_bits;
  const std::optional<Expansion> expansion =
      widest <= 48 ? expand<std::uint64_t, std::int64_t>(a, b, echelon, row_scales, bits, budget)
                   : expand<__uint128_t, Int128>(a, b, echelon, row_scales, bits, budget);
  if (!expansion) return std::nullopt;
  ScaledVector basic = reconstruct(*expansion, determinant_bits);
  ScaledVector x{IntegerVector(a.columns()), basic.denominator};
  for (std::size_t k = 0; k < echelon.rank(); ++k) {
    x.numerators[echelon.columns()[k]].swap(basic.numerators[k]);
  }
  return x;
}

}  // namespace hullproof
