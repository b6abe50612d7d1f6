// A file can be read as several networks: on one row or on all, and up to any of its values. A
// property's declarations say which one it is about.
#pragma once

#include "hullproof/io/properties/vnnlib_variables.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

/// Of the file's own inputs and outputs.
SideSizes sizes_of(const StoredGraph& stored);

/// The reading with the declared sizes, or else the usual one. Throws InputError.
SharedNetwork declared_network(SharedNetwork stored, const SideSizes& sizes,
                               const std::optional<Declaration>& declared, bool scores);

/// Throws InputError unless the shapes are the file's, and without `real` the types too.
void require_declared(const Declaration& declared, const FileTensors& tensors, bool scores,
                      bool real);

}  // namespace hullproof
