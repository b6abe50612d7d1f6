// The .nnet format of ACAS Xu: sizes, input ranges, a normalisation, then rows of decimals.
#pragma once

#include "hullproof/formats/input_file.hpp"
#include "hullproof/formats/stored_network.hpp"

namespace hullproof {

/// The normalisation is folded into the first and last layers.
StoredNetwork read_nnet(InputFile& file, Reading reading);

}  // namespace hullproof
