#include "hullproof/model/operations/enclosed.hpp"

#include <cmath>
#include <numeric>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/operations/arguments.hpp"

namespace hullproof {

EnclosedOperation::Parting EnclosedOperation::parting(double lower, double upper,
                                                      const Outline* /*outline*/) const {
  const double step = std::ldexp(1, std::ilogb(upper - lower) - 6);
  return {std::round(std::midpoint(lower, upper) / step) * step};
}

void EnclosedOperation::default_slopes(const Ranges<double>& /*read*/,
                                       std::span<double> by_member) const {
  std::ranges::fill(by_member, 0.5);
}

bool EnclosedOperation::is_fixed(const Ranges<double>& read, std::size_t value) {
  return read.upper[value] - read.lower[value] <= 0x1p-26 * (1 + std::abs(read.lower[value]));
}

void EnclosedOperation::widen(Rational& lower, Rational& upper, const Rational& scale) {
  const Rational step =
      power_of_two(binary_exponent(1 + scale + std::max<Rational>(-lower, upper)) - 99);
  lower = (nearest_integer(lower / step) - 3) * step;
  upper = (nearest_integer(upper / step) + 3) * step;
}

void EnclosedOperation::widen_if_long(Rational& lower, Rational& upper, const Rational& scale) {
  const bool is_short = bit_length(lower.get_num()) + bit_length(lower.get_den()) <= 512;
  if (lower != upper || !is_short) widen(lower, upper, scale);
}

}  // namespace hullproof
