// A growing proof as a message: for another process, or for a later run.
#pragma once

#include <map>

#include "hullproof/regions/splitting.hpp"

namespace hullproof {

/// The nodes in preorder, each open one with its state. Shelved subtrees are appended to `shelf`.
Json tree_state(const ProofNode& root, std::map<const ProofNode*, Json>& states,
                std::vector<Spooled>& shelf);
/// Appends such a tree to a node, and has the splitting adopt its open branches.
void graft(Json& tree, ProofNode& node, Splitting& splitting,
           const std::vector<Spooled>& shelf = {});

/// Takes the open branches of a splitting, and gives all that `resume` needs.
Json suspend(Splitting& splitting, std::vector<Spooled>& shelf);
/// For a splitting that was made from the state's "setting".
void resume(Splitting& splitting, Json& state, const std::vector<Spooled>& shelf);

}  // namespace hullproof
