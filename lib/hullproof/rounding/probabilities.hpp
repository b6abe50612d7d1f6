// The functions with which classifiers turn their scores into probabilities.
#pragma once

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

}  // namespace hullproof
