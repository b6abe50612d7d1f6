// The first half of Lemma 12: scaling a cascade's units until each hidden layer is a contraction.
#pragma once

#include "hullproof/model/network.hpp"

namespace hullproof {

/// Nearly the same function, from `relu` layers and a linear read-out. In each hidden layer the
/// spectral norm is about `norm`, by a floating-point estimate, and the weights are multiples of
/// 2^−bits. Biases and the read-out have `bits` significant bits. The caller tests the result.
Network rounded_contraction(Network network, int bits, double norm);

}  // namespace hullproof
