// Networks from weight matrices that nobody has checked yet. All of these throw InputError.
#pragma once

#include <string_view>

#include "hullproof/model/network.hpp"

namespace hullproof {

/// "linear", "relu", "leaky" or "bidirectional".
Activation activation_named(std::string_view name);
const char* name_of(Activation activation);

/// `weights` has a row for each unit. A leaky layer with slope 0 is a `relu` layer.
Layer dense_layer(const std::vector<Vector>& weights, const Vector& bias, Activation activation,
                  const Rational& slope = 0);
/// The layer must read the outputs of the network's last one.
void append_layer(Network& network, Layer layer);

}  // namespace hullproof
