// Gram iteration (Delattre and others, 2023). On an endless grid, TTᵀ is the convolution with the
// kernel's autocorrelation G, and a sum of magnitudes bounds its norm. That sum is too large by
// some factor, but after k squarings of G only the 2^(k+1)-th root of such a factor is left in ‖T‖.
// The roundings are those that docs/certificate.md prescribes for `norm`, so the checker arrives at
// the same integers.
#include "hullproof/distances/audit/kernel_norm.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/linear_system.hpp"

namespace hullproof {
namespace {

/// The format's numbers: of bits before a squaring, of squarings, and of terms in a sum of 63 bits.
constexpr std::size_t kept_bits = 24;
constexpr std::size_t most_squarings = 6;
constexpr std::size_t most_terms = (1 << 15) - 1;
/// Each is an integer of its own, here and in the checker: a few hundred megabytes in all.
constexpr double most_gram_entries = 6e6;
/// A squaring gains about half as much as the one before, for sixteen times the work. So none
/// follows one that took less than this share off the squared bound.
constexpr double least_gain = 0.05;

/// A convolution between `channels` channels, whose shifts fill a rectangle around 0.
struct ShiftBlocks {
  std::size_t channels;
  std::size_t height;
  std::size_t width;
  /// By row and column of the shift, then by the two channels.
  IntegerVector entries = {};

  std::size_t shifts() const { return height * width; }
  double size() const { return 1.0 * shifts() * channels * channels; }
  std::size_t place(std::size_t y, std::size_t x, std::size_t a, std::size_t b) const {
    return ((y * width + x) * channels + a) * channels + b;
  }
  ShiftBlocks shape_of_square() const { return {channels, 2 * height - 1, 2 * width - 1}; }
};

ShiftBlocks shape_of_gram(const Convolution& shape) {
  const auto length = [](const ConvolutionAxis& axis) {
    return 2 * ((axis.kernel - 1) * axis.dilation / axis.stride) + 1;
  };
  return {shape.transposed ? shape.input_channels : shape.output_channels, length(shape.axes[0]),
          length(shape.axes[1])};
}

/// A row for each tap and each of the group's channels that G joins; a column for each channel on
/// the other side.
IntegerMatrix group_weights(const LinearMap& map, const Convolution& shape, std::size_t group) {
  const std::size_t taps = shape.taps();
  const std::size_t reads = shape.input_channels / shape.groups;
  const std::size_t writes = shape.output_channels / shape.groups;
  IntegerMatrix weights((shape.transposed ? reads : writes) * taps,
                        shape.transposed ? writes : reads);
  for (std::size_t k = 0; k < writes * reads * taps; ++k) {
    std::size_t own = k / taps / reads;
    std::size_t other = k / taps % reads;
    if (shape.transposed) std::swap(own, other);
    weights(own * taps + k % taps, other) =
        map.weights().numerator(group * writes * reads * taps + k);
  }
  return weights;
}

/// The place of the shift between two taps on an axis of that length, unless the stride skips it.
std::optional<std::size_t> shift_between(const ConvolutionAxis& axis, std::size_t length,
                                         std::size_t p, std::size_t q) {
  const std::size_t distance = (std::max(p, q) - std::min(p, q)) * axis.dilation;
  if (distance % axis.stride != 0) return std::nullopt;
  return p > q ? length / 2 + distance / axis.stride : length / 2 - distance / axis.stride;
}

ShiftBlocks gram_kernel(const LinearMap& map, const Convolution& shape, const Budget& budget) {
  ShiftBlocks gram = shape_of_gram(shape);
  gram.entries.resize(gram.size());
  const std::size_t taps = shape.taps();
  const std::size_t across = shape.axes[1].kernel;
  const std::size_t own = gram.channels / shape.groups;
  for (std::size_t group = 0; group < shape.groups; ++group) {
    const IntegerMatrix products = row_products(group_weights(map, shape, group));
    for (std::size_t i = 0; i < products.rows(); ++i) {
      budget.poll();
      for (std::size_t j = 0; j < products.rows(); ++j) {
        const std::size_t p = i % taps;
        const std::size_t q = j % taps;
        const auto y = shift_between(shape.axes[0], gram.height, p / across, q / across);
        const auto x = shift_between(shape.axes[1], gram.width, p % across, q % across);
        if (!y || !x) continue;
        gram.entries[gram.place(*y, *x, group * own + i / taps, group * own + j / taps)] +=
            products(i, j);
      }
    }
  }
  return gram;
}

/// Rounds the entries down to kept_bits, and returns the number of bits that this drops.
std::size_t shorten(ShiftBlocks& gram) {
  std::size_t bits = kept_bits;
  for (const Integer& entry : gram.entries) bits = std::max(bits, bit_length(entry));
  for (Integer& entry : gram.entries) entry >>= bits - kept_bits;
  return bits - kept_bits;
}

/// Exact in doubles: one factor is cut in halves of 12 bits, so a product has 36, and a sum of up
/// to most_terms of them has 51.
ShiftBlocks squared(const ShiftBlocks& gram, const Budget& budget) {
  constexpr double half = 1 << (kept_bits / 2);
  const std::size_t n = gram.channels;
  // For each row of shifts, its blocks one below the other, and side by side.
  std::vector<Eigen::MatrixXd> stacked(gram.height, Eigen::MatrixXd(gram.width * n, n));
  std::vector<Eigen::MatrixXd> beside(gram.height, Eigen::MatrixXd(n, gram.width * n));
  for (std::size_t k = 0; k < gram.entries.size(); ++k) {
    const std::size_t y = k / (n * n) / gram.width;
    const std::size_t x = k / (n * n) % gram.width;
    stacked[y](x * n + k / n % n, k % n) = beside[y](k / n % n, x * n + k % n) =
        gram.entries[k].get_d();
  }
  ShiftBlocks square = gram.shape_of_square();
  square.entries.resize(square.size());
  // The block at −δ is the transpose of that at δ, so the upper half of the rows gives all.
  for (std::size_t y = 0; y < gram.height; ++y) {
    Eigen::MatrixXd high = Eigen::MatrixXd::Zero(n, square.width * n);
    Eigen::MatrixXd low = high;
    for (std::size_t first = 0; first <= y; ++first) {
      budget.poll();
      for (std::size_t x = 0; x < gram.width; ++x) {
        const Eigen::MatrixXd block = stacked[first].middleRows(x * n, n);
        const Eigen::MatrixXd upper = (block / half).array().floor();
        const Eigen::MatrixXd lower = block - half * upper;
        high.middleCols(x * n, gram.width * n).noalias() += upper * beside[y - first];
        low.middleCols(x * n, gram.width * n).noalias() += lower * beside[y - first];
      }
    }
    for (std::size_t k = 0; k < square.width * n * n; ++k) {
      const std::size_t x = k / (n * n);
      const std::size_t a = k / n % n;
      const std::size_t b = k % n;
      square.entries[square.place(square.height - 1 - y, square.width - 1 - x, b, a)] =
          square.entries[square.place(y, x, a, b)] =
              (Integer(high(a, x * n + b)) << kept_bits / 2) + Integer(low(a, x * n + b));
    }
  }
  return square;
}

/// The largest sum of magnitudes in a channel's row, or the sum of the blocks' Frobenius norms.
Integer sum_of_magnitudes(const ShiftBlocks& gram) {
  const std::size_t n = gram.channels;
  IntegerVector rows(n);
  Integer blocks = 0;
  for (std::size_t shift = 0; shift < gram.shifts(); ++shift) {
    Integer squares = 0;
    for (std::size_t k = 0; k < n * n; ++k) {
      const Integer& entry = gram.entries[shift * n * n + k];
      rows[k / n] += abs(entry);
      squares += entry * entry;
    }
    const Integer root = sqrt(squares);
    blocks += root * root < squares ? Integer(root + 1) : root;
  }
  return std::min(std::ranges::max(rows), blocks);
}

}  // namespace

std::optional<KernelNorm> bound_kernel_norm(const LinearMap& convolution, double steps,
                                            const Budget& budget) {
  const Convolution shape = convolution.convolution().value_or(Convolution{});
  ShiftBlocks gram = shape_of_gram(shape);
  const double rows = 1.0 * shape.taps() * gram.channels / shape.groups;
  const Weights& weights = convolution.weights();
  // The checker counts 32 steps for an entry, and one for a product of two weights unless they are
  // long.
  const std::size_t words = 1 + weights.bits() / 56;
  const double product = words > 1 ? 12 + words * words : 1;
  steps -= rows * (32 * rows * shape.groups + product * weights.size());
  if (steps < 0 || std::max(rows * rows, gram.size()) > most_gram_entries) return std::nullopt;

  std::optional<KernelNorm> best;
  try {
    gram = gram_kernel(convolution, shape, budget);
    Rational step = fraction(1, weights.denominator() * weights.denominator());
    // The norm of each shortening's change, at most.
    Vector errors;
    while (true) {
      Rational square = step * sum_of_magnitudes(gram);
      for (std::size_t k = errors.size(); k-- > 0;)
        square = root_towards(Towards::above, square, 12) + errors[k];
      const bool gains = !best || square < (1 - least_gain) * best->square;
      if (!best || square < best->square) best = {square, errors.size()};
      steps -= 0.5 * gram.shifts() * gram.size() * (gram.channels + 4);
      if (!gains || steps < 0 || errors.size() == most_squarings ||
          gram.shifts() * gram.channels > most_terms ||
          gram.shape_of_square().size() > most_gram_entries) {
        break;
      }
      const std::size_t dropped = shorten(gram);
      step <<= dropped;
      errors.push_back(dropped > 0 ? step * (gram.shifts() * gram.channels) : Rational(0));
      gram = squared(gram, budget);
      step *= step;
    }
  } catch (const OutOfTime&) {
    // Each bound so far stands by itself.
  }
  return best;
}

}  // namespace hullproof
