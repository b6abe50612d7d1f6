// Functions that several operators need, in the steps of a tracer. Those with two or more tensors
// broadcast them.
#pragma once

#include "hullproof/io/onnx/tracer.hpp"

namespace hullproof::tracing {

Tensor clipped(Tracer& tracer, const Tensor& tensor, const Rational& least, const Rational& most);
/// Rounded towards 0.
Tensor truncated(Tracer& tracer, const Tensor& tensor);
/// These three give 1 for true, and 0 for false.
Tensor is_above(Tracer& tracer, const Tensor& left, const Tensor& right);
Tensor is_unequal(Tracer& tracer, const Tensor& left, const Tensor& right);
Tensor is_false(Tracer& tracer, const Tensor& truth);
/// `first` where the condition is 1, and `second` where it is 0.
Tensor either(Tracer& tracer, const Tensor& condition, const Tensor& first, const Tensor& second);
/// For lengths, which are not negative: `other` in the place of each 0.
Tensor unless_zero(Tracer& tracer, const Tensor& lengths, const Rational& other);
/// The tensor, of a network that has no value where a margin is negative.
Tensor guarded(Tracer& tracer, const Tensor& tensor, const Tensor& margins);
/// Entry k of a constant list, for each whole k that is one of its indices.
Tensor looked_up(Tracer& tracer, const Tensor& list, const Tensor& indices);

// These have the reduction's shape.

Tensor means(Tracer& tracer, const Tensor& tensor, const Reduction& reduction);
/// The sum of the magnitudes for p = 1, and the Euclidean length for p = 2.
Tensor norms(Tracer& tracer, const Tensor& tensor, const Reduction& reduction, int p);
/// log Σ exp. The tensor may be masked.
Tensor log_sum_exp(Tracer& tracer, const Tensor& tensor, const Reduction& reduction);
/// The index within its group of the first largest value, or of the last.
Tensor place_of_largest(Tracer& tracer, const Tensor& tensor, const Reduction& reduction,
                        bool last);

// These have the tensor's shape.

/// Over the norm of its group, as in `norms`. A group of zeros stays so.
Tensor normalised(Tracer& tracer, const Tensor& tensor, const Reduction& reduction, int p);
/// The tensor may be masked.
Tensor softmax(Tracer& tracer, const Tensor& tensor, const Reduction& reduction);
Tensor log_softmax(Tracer& tracer, const Tensor& tensor, const Reduction& reduction);

}  // namespace hullproof::tracing
