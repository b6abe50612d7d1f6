#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/testing/hunt/quantities.hpp"

namespace hullproof {

/// The instance, and claims that fix each quantity that was measured on it.
Certificate certify(const Specimen& specimen);

}  // namespace hullproof
