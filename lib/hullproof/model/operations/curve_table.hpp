// The functions that a Curve may apply, as docs/enclosed-nodes.md lists them.
#pragma once

#include <cmath>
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
  /// Whether the format holds its slopes to 0 or more.
  bool never_falls = false;

  /// Far out, doubles no longer tell a wave's inflections apart.
  bool has_many_waves(double lower, double upper) const {
    return is_wave && !(upper - lower <= 100.0 / 7 && std::abs(lower) < 1e14);
  }
  /// The first inflection after `t`, or `limit` if that comes sooner.
  double arc_end(double t, double limit) const;
  /// The least and the greatest.
  std::pair<double, double> slopes_between(double lower, double upper) const;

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
