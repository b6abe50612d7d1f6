// The functions with which classifiers turn their scores into probabilities.
#pragma once

#include "hullproof/exact/precision.hpp"

namespace hullproof {

enum class LastActivation {
  none,
  softmax,
  log_softmax,
  /// Of each output.
  sigmoid,
  /// The file has one score t. The outputs are 0 and t, whose Softmax is 1 − Sigmoid(t),
  /// Sigmoid(t).
  binary_sigmoid,
  /// The Sigmoid of each output over the sum of them all, for one class against the rest.
  normalised_sigmoids,
};

/// "Softmax", "LogSoftmax" or "Sigmoid"; empty for none.
const char* name_of(LastActivation activation);

/// No standard says how well a runtime computes exp. Each result of a last activation over this
/// many outputs is assumed to be within so much of its true value, and for a LogSoftmax within so
/// much times 1 plus its magnitude.
Rational activation_tolerance(std::size_t outputs, Precision precision);

struct Enclosed {
  Rational least;
  Rational most;
};

/// What the activation can give, to within `tolerance`, if each score is within its error.
std::vector<Enclosed> activated(LastActivation activation, const Vector& scores,
                                const Vector& errors, const Rational& tolerance);

}  // namespace hullproof
