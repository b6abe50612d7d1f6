// Reads a property in VNN-LIB 1.0, or a query in 2.0 (docs/regions.md).
#pragma once

#include "hullproof/io/properties/vnnlib_variables.hpp"

namespace hullproof {

/// Of one `or`, or of those that are multiplied out.
constexpr std::size_t max_disjuncts = 100'000;
constexpr std::size_t max_property_numbers = 20'000'000;

/// For a network of these sizes. Numbers are exact as typed. Throws InputError, which names the
/// line, also if the region is unbounded or empty.
Property read_vnnlib(InputFile& file, std::size_t inputs, std::size_t outputs);
/// The same for a network that can be read in several ways. `network_for` gets the declarations,
/// and gives the sizes of the network that suits them best.
Property read_vnnlib(InputFile& file,
                     const std::function<SideSizes(const VnnlibVariables&)>& network_for);

}  // namespace hullproof
