#include "hullproof/report/charts.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/report/lettering.hpp"

namespace hullproof {

double decades(const Rational& value) {
  long exponent = 0;
  const double mantissa = mpf_get_d_2exp(&exponent, mpf_class(value, 64).get_mpf_t());
  return std::log10(mantissa) + exponent * std::log10(2.0);
}

Axis logarithmic_axis(double low, double high, std::string label) {
  Axis axis{std::floor(low - 0.05), std::ceil(high + 0.05), std::move(label)};
  const long stride = 1 + static_cast<long>(high - low) / 8;
  for (long power = axis.low.get_num().get_si(); power <= axis.high; power += stride)
    axis.names.emplace_back(power, approximate(decimal_power(power)));
  return axis;
}

Axis axis_of_places(const std::vector<std::string>& names, std::string label) {
  Axis axis{Rational(-1, 2), names.size() - Rational(1, 2), std::move(label)};
  const double room = large_figure / names.size();
  double taken = -large_figure;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const double half = text_width(names[k]) / 2 + 3;
    if (room * k - half < taken) continue;
    axis.names.emplace_back(k, names[k]);
    taken = room * k + half;
  }
  return axis;
}

Axis axis_of_counts(std::size_t most, std::string label) {
  Axis axis{0, most, std::move(label)};
  for (std::size_t k = 0; most < 9 && k <= most; ++k) axis.names.emplace_back(k, std::to_string(k));
  return axis;
}

Polyline rectangle(const Spot& low, const Spot& high) {
  return {low, {high.x, low.y}, high, {low.x, high.y}};
}

Polyline bar_at(std::size_t place, const Rational& from, const Rational& to) {
  return rectangle({place - Rational(1, 3), from}, {place + Rational(1, 3), to});
}

std::string bar_style(const char* colour) {
  return fmt::format(R"(class="bar" fill="{0}" stroke="{0}")", colour);
}

std::string swatch_style(const char* colour) {
  return fmt::format(R"(stroke="{}" stroke-width="9" stroke-linecap="butt")", colour);
}

}  // namespace hullproof
