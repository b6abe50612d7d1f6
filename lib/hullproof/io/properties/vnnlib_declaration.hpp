// What the types and shapes that a VNN-LIB 2.0 query declares ask of a model and of a verifier.
#pragma once

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// As a model's file gives it, with the batch. An axis of open length has none.
using ModelShape = std::vector<std::optional<std::size_t>>;

/// Throws InputError unless every index names the same value in both shapes: they are equal but for
/// open axes, and for axes of length 1.
void require_shape(const DeclaredTensor& declared, const ModelShape& shape);
/// Throws InputError unless the tensor is declared real, or with the model's type, as "float32".
void require_type(const DeclaredTensor& declared, std::string_view type);

/// The runs of which an answer must be true; nothing for real arithmetic. Throws InputError for
/// types whose runs no proof covers.
std::optional<Precision> declared_precision(const Declaration& declared);
/// In a query of floats a number is a float too, so `(> Y[0] 0.1)` is false of the float nearest to
/// 0.1. This rounds each number to which one output is compared. The box needs no such step, since
/// a run rounds its input.
void round_thresholds(Property& property, Precision precision);

}  // namespace hullproof
