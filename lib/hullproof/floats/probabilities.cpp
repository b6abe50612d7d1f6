#include "hullproof/floats/probabilities.hpp"

#include <mpfr.h>

#include <algorithm>

namespace hullproof {
namespace {

/// A bound on one side of an increasing function's value.
Rational bound_of(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Rational& argument,
                  mpfr_rnd_t side) {
  MPFR_DECL_INIT(value, 128);
  mpfr_set_q(value, argument.get_mpq_t(), side);
  function(value, value, side);
  Rational result;
  mpfr_get_q(result.get_mpq_t(), value);
  return result;
}

/// For arguments up to 0. What is below e⁻¹⁰⁰⁰ is far below every tolerance.
Enclosed exponential(const Enclosed& range) {
  const Rational floor = -1000;
  return {range.least < floor ? 0 : bound_of(mpfr_exp, range.least, MPFR_RNDD),
          bound_of(mpfr_exp, std::max(range.most, floor), MPFR_RNDU)};
}

/// Each value over the sum of all. None is negative.
std::vector<Enclosed> normalised(const std::vector<Enclosed>& values) {
  Enclosed sum;
  for (const auto& [least, most] : values) sum = {sum.least + least, sum.most + most};
  std::vector<Enclosed> shares;
  shares.reserve(values.size());
  for (const auto& [least, most] : values) {
    shares.push_back({least == 0 ? least : least / (sum.most - most + least),
                      most / (sum.least - least + most)});
  }
  return shares;
}

std::vector<Enclosed> exponentials(std::vector<Enclosed> scores, const Rational& shift) {
  for (Enclosed& score : scores) score = exponential({score.least - shift, score.most - shift});
  return scores;
}

std::vector<Enclosed> softmax_of(const std::vector<Enclosed>& scores) {
  return normalised(exponentials(scores, std::ranges::max(scores, {}, &Enclosed::most).most));
}

/// A bound on log Σ exp, from that end of each score.
Rational log_sum(std::vector<Enclosed> scores, Rational Enclosed::*end, mpfr_rnd_t side) {
  for (Enclosed& score : scores) score = {score.*end, score.*end};
  const Rational shift = std::ranges::max(scores, {}, end).*end;
  Rational sum = 0;
  for (const Enclosed& term : exponentials(scores, shift)) sum += term.*end;
  return shift + bound_of(mpfr_log, sum, side);
}

void widen(std::vector<Enclosed>& probabilities, const Rational& tolerance) {
  for (auto& [least, most] : probabilities) {
    least -= tolerance;
    most += tolerance;
  }
}

}  // namespace

const char* name_of(LastActivation activation) {
  if (activation == LastActivation::none) return "";
  if (activation == LastActivation::softmax) return "Softmax";
  return activation == LastActivation::log_softmax ? "LogSoftmax" : "Sigmoid";
}

Rational activation_tolerance(std::size_t outputs, Precision precision) {
  // One rounding for each term of the sum. Polynomials for exp and Sigmoid lose a few more.
  return (outputs + 16) * power_of_two(-significant_bits(precision));
}

std::vector<Enclosed> activated(LastActivation activation, const Vector& scores,
                                const Vector& errors, const Rational& tolerance) {
  std::vector<Enclosed> values;
  for (std::size_t k = 0; k < scores.size(); ++k)
    values.push_back({scores[k] - errors[k], scores[k] + errors[k]});
  if (activation == LastActivation::none) return values;
  if (activation == LastActivation::log_softmax) {
    const Enclosed sum{log_sum(values, &Enclosed::least, MPFR_RNDD),
                       log_sum(values, &Enclosed::most, MPFR_RNDU)};
    // A run may subtract the largest score first or last.
    const Rational size = 1 + std::max(abs(sum.least), abs(sum.most));
    for (auto& [least, most] : values) {
      const Rational slack = tolerance * (size + abs(least - sum.most));
      least -= sum.most + slack;
      most -= sum.least - slack;
    }
    return values;
  }
  if (activation == LastActivation::softmax || activation == LastActivation::binary_sigmoid) {
    values = softmax_of(values);
  } else {
    for (Enclosed& value : values) value = softmax_of({{0, 0}, value})[1];
  }
  widen(values, tolerance);
  if (activation != LastActivation::normalised_sigmoids) return values;
  for (Enclosed& value : values) value.least = std::max<Rational>(value.least, 0);
  values = normalised(values);
  widen(values, tolerance);
  return values;
}

}  // namespace hullproof
