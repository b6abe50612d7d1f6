// The Gram matrix TTᵀ of a convolution on an endless grid. It is itself a convolution, between the
// output channels, and symmetric. Zero padding makes T a part of the endless one, of no larger
// norm.
#pragma once

#include "linear_map.hpp"

namespace hullproof_check {

class KernelGram {
 public:
  /// Of the transpose, if the convolution is a transposed one: the norm is the same.
  explicit KernelGram(const LinearMap& map);

  /// Rounds the entries down to 24 bits, and returns a bound on the norm of the change.
  Rational shorten();
  /// Replaces a shortened matrix by its square, whose norm is the square of its norm.
  void square();
  /// The smaller of the largest sum of magnitudes in a row, and the sum over the shifts of their
  /// blocks' Frobenius norms. Each bounds the norm.
  Rational norm_bound() const;

 private:
  /// The entry between channels a and b at the shift (y − reach_[0], x − reach_[1]).
  std::size_t place(std::size_t y, std::size_t x, std::size_t a, std::size_t b) const {
    return ((y * length(1) + x) * channels_ + a) * channels_ + b;
  }
  std::size_t length(std::size_t axis) const { return 2 * reach_[axis] + 1; }
  void allocate(std::size_t bits);

  std::size_t channels_;
  std::array<std::size_t, 2> reach_;
  std::vector<Integer> entries_;
  /// The value of an entry of 1.
  Rational step_;
};

}  // namespace hullproof_check
