// Keeps the memory of a long search flat: a subtree that is closed becomes its text, on disk.
#pragma once

#include <unordered_set>

#include "hullproof/regions/proof_tree.hpp"

namespace hullproof {

using OpenNodes = std::unordered_set<const ProofNode*>;

/// Shelves the closed subtrees below the root, if they take at least so many bytes of memory.
void shelve_closed(ProofNode& root, const OpenNodes& open, std::size_t least_bytes);

}  // namespace hullproof
