// The .nnet format of ACAS Xu: sizes, input ranges, a normalisation, then rows of decimals.
#pragma once

#include "hullproof/io/input_file.hpp"
#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// The normalisation is folded into the first and last layers.
StoredGraph read_nnet(InputFile& file);

}  // namespace hullproof
