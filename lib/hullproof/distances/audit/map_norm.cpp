#include "hullproof/distances/audit/map_norm.hpp"

#include <algorithm>

#include "hullproof/distances/audit/kernel_norm.hpp"
#include "hullproof/distances/audit/layer_audit.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/run/memory_shortage.hpp"

namespace hullproof {
namespace {

/// As many as the eigenvalue bounds have.
constexpr int norm_digits = 10;

/// Sums over the magnitudes of a map's numerators.
struct MagnitudeSums {
  IntegerVector rows;
  IntegerVector squares;
  IntegerVector columns;
};

MagnitudeSums sums_of_matrix(const LinearMap& map) {
  MagnitudeSums sums{IntegerVector(map.rows()), IntegerVector(map.rows()),
                     IntegerVector(map.columns())};
  for (std::size_t i = 0; i < map.rows(); ++i) {
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      const Integer magnitude = abs(map.weights().numerator(k));
      sums.rows[i] += magnitude;
      sums.squares[i] += magnitude * magnitude;
      sums.columns[j] += magnitude;
    });
  }
  return sums;
}

/// The channels on the far side are summed once for each tap, and not again at every position.
MagnitudeSums sums_of_kernel(const LinearMap& map, const Convolution& shape) {
  const std::size_t taps = shape.taps();
  const std::size_t reads = shape.input_channels / shape.groups;
  const std::size_t writes = shape.output_channels / shape.groups;
  MagnitudeSums by_tap{IntegerVector(shape.output_channels * taps),
                       IntegerVector(shape.output_channels * taps),
                       IntegerVector(shape.input_channels * taps)};
  for (std::size_t k = 0; k < map.weights().size(); ++k) {
    const Integer magnitude = abs(map.weights().numerator(k));
    const std::size_t output = k / shape.filter_size();
    const std::size_t input = output / writes * reads + k / taps % reads;
    by_tap.rows[output * taps + k % taps] += magnitude;
    by_tap.squares[output * taps + k % taps] += magnitude * magnitude;
    by_tap.columns[input * taps + k % taps] += magnitude;
  }
  MagnitudeSums sums{IntegerVector(map.rows()), IntegerVector(map.rows()),
                     IntegerVector(map.columns())};
  for (std::size_t y = 0; y < shape.output_area(); ++y) {
    shape.for_taps(y, [&](std::size_t x, std::size_t tap) {
      for (std::size_t c = 0; c < shape.output_channels; ++c) {
        sums.rows[c * shape.output_area() + y] += by_tap.rows[c * taps + tap];
        sums.squares[c * shape.output_area() + y] += by_tap.squares[c * taps + tap];
      }
      for (std::size_t c = 0; c < shape.input_channels; ++c)
        sums.columns[c * shape.input_area() + x] += by_tap.columns[c * taps + tap];
    });
  }
  return sums;
}

/// Bounds on the squared norm: the longest row's squared length, and Schur's test.
DistanceBounds plain_bounds(const LinearMap& map) {
  const std::optional<Convolution>& shape = map.convolution();
  const auto [rows, squares, columns] = shape ? sums_of_kernel(map, *shape) : sums_of_matrix(map);
  const Integer scale = map.weights().denominator() * map.weights().denominator();
  return {fraction(std::ranges::max(squares), scale),
          fraction(std::ranges::max(rows) * std::ranges::max(columns), scale)};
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
  matrix.denominator = map.weights().denominator();
  for (std::size_t i = 0; i < map.rows(); ++i) {
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      matrix.numerators(i, j) = map.weights().numerator(k);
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
  } catch (...) {
    // The bound so far stands.
    rethrow_unless_cut_short();
  }
  return best;
}

}  // namespace hullproof
