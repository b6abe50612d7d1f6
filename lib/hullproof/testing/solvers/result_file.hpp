// Writes a verifier's answer as VNN-LIB 2.0 wants it, or as the competition does for 1.0.
#pragma once

#include "hullproof/model/property.hpp"

namespace hullproof {

enum class ResultVerdict { sat, unsat, timed_out, unknown };

/// In the format of 2.0 if the property has a declaration. After `sat` come the input and the
/// outputs of the network's file, each as the nearest value of its declared type.
std::string result_text(const std::optional<Declaration>& declared, ResultVerdict verdict,
                        const Vector& input = {}, const Vector& output = {});

/// A counterexample to a query about several networks, with the values of one after another.
std::string result_text(const std::vector<DeclaredNetwork>& networks,
                        std::span<const Rational> inputs, std::span<const Rational> outputs);

}  // namespace hullproof
