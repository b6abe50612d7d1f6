#pragma once

#include <string>

#include "hullproof/testing/hunt/hunt.hpp"

namespace hullproof {

/// Reads the JSON of docs/hunting.md. Throws InputError.
Conjecture read_conjecture(const std::string& path);

}  // namespace hullproof
