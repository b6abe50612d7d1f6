// Reads a property in VNN-LIB 1.0, or a query about one network in 2.0 (docs/regions.md).
#pragma once

#include "hullproof/io/input_file.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// Once every `or` is multiplied out.
constexpr std::size_t max_disjuncts = 100'000;
constexpr std::size_t max_property_numbers = 20'000'000;

/// For a network of these sizes. Numbers are exact as typed. Throws InputError, which names the
/// line, also if the region is unbounded or empty.
Property read_vnnlib(InputFile& file, std::size_t inputs, std::size_t outputs);

}  // namespace hullproof
