#include "hullproof/paper/constructions/ramp.hpp"

#include <fmt/format.h>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

Rational power_of_two_within(const Rational& value) {
  const Rational power = power_of_two(binary_exponent(value));
  return power <= value ? power : power / 2;
}

void add_ramp(Layer& layer, const IntegerVector& normal, const Integer& below, const Integer& above,
              const Integer& denominator) {
  const Rational width = power_of_two_within(fraction(above - below, 2 * denominator));
  const Rational middle = fraction(above + below, 2 * denominator);
  Unit unit = scaled(dense_unit({normal.begin(), normal.end()}), 1 / width);
  unit.bias = -nearest_integer(middle / width - Rational(1, 2));
  layer.units.push_back(unit);
  unit.bias -= 1;
  layer.units.push_back(std::move(unit));
}

void require_affordable(std::size_t points, std::size_t units, std::size_t weights_a_unit,
                        const char* what) {
  const std::size_t most = 15'000'000'000 / (points * (80 + weights_a_unit));
  if (units <= most) return;
  throw InputError(fmt::format(
      "{} needs {} units, and the limit for {} points is {}; take a sample of the rows, or the "
      "cascade of plain `hullproof prove`",
      what, units, points, most));
}

}  // namespace hullproof
