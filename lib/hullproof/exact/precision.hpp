// The binary floating-point formats of IEEE 754, as sets of rationals.
#pragma once

#include <optional>
#include <string_view>

#include "hullproof/exact/number.hpp"

namespace hullproof {

enum class Precision { float32, float64 };

const char* precision_name(Precision precision);
/// "float32" or "float64"; throws InputError for another name.
Precision precision_named(std::string_view name);
/// 24 or 53.
int significant_bits(Precision precision);
/// 127 or 1023: every finite float is below 2 to one more than this.
int largest_exponent(Precision precision);

/// Any binary format that a double can hold.
struct FloatFormat {
  int significant_bits;
  int largest_exponent;
};

/// The nearest float, ties to even; nothing where a float program would get infinity.
std::optional<double> rounded(const Rational& value, Precision precision);
std::optional<double> rounded(const Rational& value, FloatFormat format);
/// Each value as its nearest float, or as it is where that would be infinite.
Vector nearest_floats(Vector values, Precision precision);
bool is_representable(const Rational& value, Precision precision);

}  // namespace hullproof
