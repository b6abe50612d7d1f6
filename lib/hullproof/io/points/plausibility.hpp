// Catches files that can be read, but likely not as their user means.
#pragma once

#include "hullproof/io/points/records.hpp"

namespace hullproof {

/// Refuses a label column that looks like a measurement, unless the user chose it. Warns of
/// labels that differ only in spelling, and of coordinates that look like ids or a label.
void review(const InputFile& file, const Records& records, const Request& request);

}  // namespace hullproof
