// The functions that a Curve may apply, as docs/enclosed-nodes.md lists them.
#pragma once

#include <vector>

#include "hullproof/model/operations/curve.hpp"

namespace hullproof {

struct CurveDefinition {
  struct Tangent {
    double value;
    double slope;
  };
  enum class Domain { all, positive, not_negative, not_zero, moderate };

  const char* name;
  Tangent (*at)(double t);
  /// It has the sign of the second derivative.
  double (*bend)(double t);
  /// Within 2⁻¹¹⁰ times 1 + |t| + |f(t)|.
  Rational (*precisely)(const Rational& t);
  Domain domain = Domain::all;
  /// In hundredths; 0 if there is none.
  int steepest = 0;
  bool is_never_negative = false;
  /// In increasing order. A wave has one, which comes again after every π.
  std::vector<double> inflections = {};
  bool is_wave = false;

  template <class T>
  bool covers(const T& lower, const T& upper) const {
    return domain == Domain::positive       ? lower > 0
           : domain == Domain::not_negative ? lower >= 0
           : domain == Domain::not_zero     ? lower > 0 || upper < 0
                                            : domain == Domain::all || upper <= 4096;
  }
};

const CurveDefinition& definition_of(Curve::Function function);
/// Throws InputError if there is none.
Curve::Function curve_named(std::string_view name);

}  // namespace hullproof
