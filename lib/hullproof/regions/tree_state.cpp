#include "hullproof/regions/tree_state.hpp"

namespace hullproof {
namespace {

void append_nodes(const ProofNode& node, std::map<const ProofNode*, Json>& states,
                  std::vector<Spooled>& shelf, Json& nodes) {
  Json own = {{"focus", node.focus.text()}, {"branches", node.branches.size()}};
  if (const auto open = states.find(&node); open != states.end())
    own["state"] = std::move(open->second);
  if (node.shelved) {
    own["leaves"] = node.shelved->leaves;
    own["shelved"] = shelf.size();
    shelf.push_back(node.shelved->text);
  } else {
    own["steps"] = node.steps.text();
  }
  nodes.push_back(std::move(own));
  for (const auto& branch : node.branches) append_nodes(*branch, states, shelf, nodes);
}

void graft_nodes(Json& tree, std::size_t& next, ProofNode& node, Splitting& splitting,
                 const std::vector<Spooled>& shelf) {
  Json& own = tree.at(next++);
  node.focus.append(ProofSteps(own.at("focus").get<std::string>()));
  if (own.contains("shelved")) {
    node.shelved = std::make_unique<ProofNode::Shelved>(
        ProofNode::Shelved{shelf.at(own["shelved"]), own.at("leaves")});
    return;
  }
  node.steps.append(ProofSteps(own.at("steps").get<std::string>()));
  for (std::size_t k = 0; k < own.at("branches").get<std::size_t>(); ++k)
    graft_nodes(tree, next, *node.add_branch(), splitting, shelf);
  if (own.contains("state")) splitting.adopt({&node, std::move(own["state"])});
}

}  // namespace

Json tree_state(const ProofNode& root, std::map<const ProofNode*, Json>& states,
                std::vector<Spooled>& shelf) {
  Json nodes;
  append_nodes(root, states, shelf, nodes);
  return nodes;
}

void graft(Json& tree, ProofNode& node, Splitting& splitting, const std::vector<Spooled>& shelf) {
  std::size_t next = 0;
  graft_nodes(tree, next, node, splitting, shelf);
}

Json suspend(Splitting& splitting, std::vector<Spooled>& shelf) {
  shelve_closed(*splitting.proof, splitting.open_nodes(), 0);
  Json state = {{"setting", splitting.setting()},
                {"schedule", splitting.schedule()},
                {"work", splitting.work},
                {"proved", splitting.proved}};
  std::map<const ProofNode*, Json> states = splitting.release_by_node();
  state["tree"] = tree_state(*splitting.proof, states, shelf);
  return state;
}

void resume(Splitting& splitting, Json& state, const std::vector<Spooled>& shelf) {
  graft(state.at("tree"), *splitting.proof, splitting, shelf);
  splitting.follow(state.at("schedule"));
  splitting.work = state.at("work");
  splitting.proved = state.at("proved");
}

}  // namespace hullproof
