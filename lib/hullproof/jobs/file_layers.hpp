// One node of an ONNX file, such as a LayerNormalization, may be spelled with affine nodes after
// its last curve or product. Folding merges those into the next step, and so loses that node's
// values.
#pragma once

#include "hullproof/jobs/job.hpp"

namespace hullproof {

/// The network, with each layer ending at the values of the file's node that names it.
SharedNetwork with_file_layers(SharedNetwork stored);

/// Whether the folded network's layer of this name ends before those values.
bool ends_early(const StoredGraph& stored, const std::string& layer);

}  // namespace hullproof
