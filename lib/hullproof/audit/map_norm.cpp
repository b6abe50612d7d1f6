#include "hullproof/audit/map_norm.hpp"

#include <algorithm>

#include "hullproof/audit/audit.hpp"
#include "hullproof/audit/kernel_norm.hpp"
#include "hullproof/exact/enclosure.hpp"

namespace hullproof {
namespace {

/// As many as the eigenvalue bounds have.
constexpr int norm_digits = 10;

/// Bounds on the squared norm: the longest row's squared length, and Schur's test.
DistanceBounds plain_bounds(const LinearMap& map) {
  const ScaledVector& weights = map.weights();
  IntegerVector magnitudes = weights.numerators;
  for (Integer& magnitude : magnitudes) magnitude = abs(magnitude);
  IntegerVector columns(map.columns());
  Integer largest_sum = 0;
  Integer largest_squares = 0;
  for (std::size_t i = 0; i < map.rows(); ++i) {
    Integer sum = 0;
    Integer squares = 0;
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      sum += magnitudes[k];
      columns[j] += magnitudes[k];
      mpz_addmul(squares.get_mpz_t(), magnitudes[k].get_mpz_t(), magnitudes[k].get_mpz_t());
    });
    largest_sum = std::max(largest_sum, sum);
    largest_squares = std::max(largest_squares, squares);
  }
  const Integer scale = weights.denominator * weights.denominator;
  return {fraction(largest_squares, scale),
          fraction(largest_sum * std::ranges::max(columns), scale)};
}

/// A witness is cubic in the shorter side, and needs every entry written out. A full matrix has no
/// other good bound. A convolution needs it on a small grid, where the border takes a fifth off
/// the norm that the kernel alone shows.
bool is_worth_a_witness(const LinearMap& map) {
  const std::size_t side = std::min(map.rows(), map.columns());
  const std::size_t entries = map.rows() * map.columns();
  // Values that are moved or subtracted, as in a pool, lose little in Schur's test.
  if (map.longest_row() <= 2 && side > 16) return false;
  // A second or two, and a few megabytes of certificate.
  if (side <= 600 && entries <= 4'000'000) return true;
  return !map.convolution() && entries <= std::min(max_audited_weights, 16 * map.products());
}

ScaledMatrix written_out(const LinearMap& map) {
  ScaledMatrix matrix(map.rows(), map.columns());
  matrix.denominator = map.weights().denominator;
  for (std::size_t i = 0; i < map.rows(); ++i) {
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      matrix.numerators(i, j) = map.weights().numerators[k];
    });
  }
  return matrix;
}

}  // namespace

MapNorm bound_norm(const LinearMap& map, double steps, const Budget& budget) {
  const auto root = [](const Rational& square) {
    return root_towards(Towards::above, square, norm_digits);
  };
  const auto [least, most] = plain_bounds(map);
  MapNorm best{root(most)};
  if (least == most || budget.exhausted()) return best;
  const bool witnessed = is_worth_a_witness(map);
  if (map.convolution()) {
    // Before a witness, the kernel is worth only a glance, which finds an orthogonal one exactly.
    const auto kernel = bound_kernel_norm(map, witnessed ? steps / 64 : steps, budget);
    if (kernel && kernel->square < most) best = {root(kernel->square), {}, kernel->squarings};
    if (kernel && kernel->square == least) return best;
  }
  if (!witnessed) return best;
  try {
    budget.poll();
    Spectrum spectrum = bound_largest_eigenvalue(Gram(written_out(map)), budget);
    if (root(spectrum.upper) < best.bound)
      best = {root(spectrum.upper), std::move(spectrum.upper_witness)};
  } catch (const OutOfTime&) {
    // The bound so far stands.
  }
  return best;
}

}  // namespace hullproof
