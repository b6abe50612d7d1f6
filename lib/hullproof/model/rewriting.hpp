// Other ways to write the function of a layer or a network.
#pragma once

#include "hullproof/model/network.hpp"

namespace hullproof {

/// A bidirectional layer as the `relu` layer with its units, then their negations. Any other layer
/// as it is.
Layer one_sided(Layer layer);
Network one_sided(Network network);

/// The inverse of one_sided: a `relu` layer whose second half negates its first is bidirectional.
Layer bidirectional_if_halved(Layer layer);

/// The same function, one-sided, without the units on which no output depends.
Network without_unread_units(const Network& network);
/// The same wherever the last hidden layer, a `relu` one, is 0 but for the `live` units, which are
/// in increasing order.
Network with_live_units(const Network& network, const Rows& live);

}  // namespace hullproof
