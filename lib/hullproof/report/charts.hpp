// Pieces of the figures that show amounts, and not points.
#pragma once

#include "hullproof/report/plot.hpp"

namespace hullproof {

/// The decimal logarithm of a positive value of any size.
double decades(const Rational& value);
/// For such logarithms, from one power of ten to another.
Axis logarithmic_axis(double low, double high, std::string label);
/// With a place for each name, at 0, 1, 2, …; as many are written as fit.
Axis axis_of_places(const std::vector<std::string>& names, std::string label);
/// From 0, with ticks at whole numbers only.
Axis axis_of_counts(std::size_t most, std::string label);

Polyline rectangle(const Spot& low, const Spot& high);
Polyline bar_at(std::size_t place, const Rational& from, const Rational& to);
std::string bar_style(const char* colour);
/// Of a bar in the legend.
std::string swatch_style(const char* colour);

}  // namespace hullproof
