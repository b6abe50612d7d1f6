// Most pairs lie far inside the bounds, and the leading 15 bits of their coordinates show it. Only
// the others are compared in full.
#include "pair_ratios.hpp"

#include <algorithm>
#include <optional>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// The numerators of the squared distances between a matrix's rows.
class PairDistances {
 public:
  explicit PairDistances(const Matrix& matrix) : matrix_(matrix), norms_(matrix.rows()) {
    spend(0.5 * matrix.rows() * dot_steps(matrix.stored(), matrix.bits(), matrix.bits()));
    for (std::size_t i = 0; i < matrix.rows(); ++i) dot(norms_[i], matrix, i, matrix, i);
  }
  void between(Integer& result, std::size_t i, std::size_t j) const {
    dot(result, matrix_, i, matrix_, j);
    result *= -2;
    result += norms_[i];
    result += norms_[j];
  }

 private:
  const Matrix& matrix_;
  std::vector<Integer> norms_;
};

/// Bounds on a squared distance, below 2^56.
using RatioBounds = std::pair<Int128, Int128>;

/// A matrix's numerators over 2^shift, rounded down to 15 bits and a sign.
class Sketch {
 public:
  explicit Sketch(const Matrix& matrix) : shift_(std::max<std::size_t>(matrix.bits(), 15) - 15) {
    if (shift_ > 0) {
      std::vector<Entries> rows;
      for (std::size_t i = 0; i < matrix.rows(); ++i) {
        for (auto& entry : rows.emplace_back(matrix.entries(i))) entry.second >>= shift_;
      }
      rounded_ = Matrix(rows, matrix.columns(), 1);
    }
    distances_.emplace(shift_ > 0 ? rounded_ : matrix);
    rounding_ = shift_ > 0 ? matrix.columns() : 0;
  }

  std::size_t shift() const { return shift_; }

  /// Rounding moves a difference by a vector e with |e|² ≤ n, and 2|a||e| ≤ |a|²/256 + 256|e|².
  RatioBounds between(std::size_t i, std::size_t j, Integer& scratch) const {
    distances_->between(scratch, i, j);
    const Int128 square = scratch.get_si();
    const Int128 slack = rounding_ > 0 ? square / 256 + 1 + 257 * rounding_ : 0;
    return {square - slack, square + slack};
  }

 private:
  std::size_t shift_;
  Int128 rounding_ = 0;
  Matrix rounded_;
  std::optional<PairDistances> distances_;
};

/// The bounds for two sketches, rounded inwards to multiples of 2^−40 below 2^22.
class ShortRatios {
 public:
  ShortRatios(const Rational& lower, const Rational& upper, std::size_t input_shift,
              std::size_t image_shift) {
    const auto scaled = [&](const Rational& ratio) {
      return Integer((ratio << (40 + 2 * input_shift)) >> (2 * image_shift));
    };
    const Integer limit = Integer(1) << 62;
    usable_ = lower >= 0 && upper >= 0 && scaled(lower) < limit;
    if (!usable_) return;
    lower_ = scaled(lower).get_si() + 1;
    upper_ = std::min(scaled(upper), limit).get_si();
  }

  bool enclose(const RatioBounds& before, const RatioBounds& after) const {
    constexpr Int128 one = Int128{1} << 40;
    return usable_ && lower_ * before.second <= one * after.first &&
           one * after.second <= upper_ * before.first;
  }

 private:
  bool usable_ = false;
  Int128 lower_ = 0;
  Int128 upper_ = 0;
};

}  // namespace

Rational ratio_of(const Matrix& inputs, const Matrix& images, std::size_t i, std::size_t j) {
  const Rational before = squared_distance(inputs, i, inputs, j);
  require(before != 0, "the two inputs are one point");
  return squared_distance(images, i, images, j) / before;
}

void require_ratios_within(const Interval& bounds, const Indices& rows, const Matrix& inputs,
                           const Matrix& images) {
  const Rational root = fraction(images.denominator(), inputs.denominator());
  const Rational lower = bounds.lower * root * root;
  const Rational upper = bounds.upper * root * root;
  spend(0.5 * rows.size() * rows.size() *
        dot_steps(8, bits_of(lower) + bits_of(upper), 2 * (inputs.bits() + images.bits())));
  const PairDistances of_inputs(inputs);
  const PairDistances of_images(images);
  const Sketch inputs_sketch(inputs);
  const Sketch images_sketch(images);
  const ShortRatios short_ratios(lower, upper, inputs_sketch.shift(), images_sketch.shift());
  for_blocks(rows.size(), 16, [&](std::size_t begin, std::size_t end) {
    Integer before;
    Integer after;
    for (std::size_t j = begin + 1; j < rows.size(); ++j) {
      for (std::size_t i = begin; i < std::min(j, end); ++i) {
        if (short_ratios.enclose(inputs_sketch.between(i, j, before),
                                 images_sketch.between(i, j, after))) {
          continue;
        }
        of_inputs.between(before, i, j);
        of_images.between(after, i, j);
        if (lower.get_num() * before <= after * lower.get_den() &&
            after * upper.get_den() <= upper.get_num() * before) {
          continue;
        }
        const Rational ratio = ratio_of(inputs, images, i, j);
        reject("the ratio of rows ", rows[i], " and ", rows[j], ": ",
               ratio < bounds.lower ? failure(ratio, Is::at_least, bounds.lower)
                                    : failure(ratio, Is::at_most, bounds.upper));
      }
    }
  });
}

}  // namespace hullproof_check
