// From what a user says of regions to their exact boxes and measures.
#pragma once

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/jobs/region_source.hpp"
#include "hullproof/jobs/steps.hpp"

namespace hullproof {

// These throw InputError.

Regions read_regions(const RegionSource& source, const StoredGraph& stored, Steps& steps);
/// With values by column, the radius is 1 and they are its units. A column without a range gets one
/// that holds all inputs within `stretch` times the radius. `name` is that of the points' file.
Regions regions_near(Inputs inputs, const Nearness& near, const StoredGraph& stored,
                     const std::string& name, const Rational& stretch = 1);
/// The input that a user names: by its number from 0, or as a column of the points.
std::size_t input_named(const std::string& name, const Regions& regions, std::size_t inputs);

Locus locus_of(const Regions& regions, std::size_t k);
/// With the points, if there are any.
Certificate certificate_about(const Regions& regions, const Graph& graph);

}  // namespace hullproof
