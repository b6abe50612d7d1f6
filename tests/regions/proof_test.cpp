#include <catch2/catch.hpp>

#include "hullproof/regions/shelving.hpp"

namespace hullproof {
namespace {

TEST_CASE("steps are written as the format page spells them") {
  const std::vector<double> one = {1};
  const std::vector<double> two = {0.75, 0.25};
  const std::vector<std::uint8_t> slopes = {0, 32, 64};
  const std::vector<FormChange> changes = {{{2, 5}, -7}, {{2, 6}, 3, true}};
  ProofSteps steps;
  steps.bound_up_to(3);
  steps.tighten(1, Scope::unstable);
  steps.tighten(2, Scope::all);
  steps.split_member(Largest(2, Windows({2}, {7, 9})), {3, 1});
  steps.list(2, std::vector<std::uint32_t>{4, 17});
  steps.list(4, {});
  steps.split_at({3, 17}, fraction(-5, 8));
  steps.close(2, one, {slopes});
  steps.narrow(0, two, {});
  steps.close_exactly(1, IntegerVector{3, 0}, {.changes = changes});
  CHECK(steps.text() ==
        " i3 t1 w2 m3:1 l2:4,17 v3:17:-5/8 c2;~0W!"
        " n0;*805306368,268435456 e1;*3,0;+2:5:-7;=2:6:3");
}

TEST_CASE("a contradiction becomes a bound on the same side") {
  const bool from_below = GENERATE(true, false);
  ProofSteps contradiction;
  contradiction.contradict({3, 1}, from_below, {std::vector<std::uint8_t>{10}});
  ProofSteps bound;
  bound.bound_as(contradiction);
  CHECK(contradiction.text() == (from_below ? " A3:1;~A" : " B3:1;~A"));
  CHECK(bound.text() == (from_below ? " a3:1;~A" : " b3:1;~A"));
}

TEST_CASE("a case's weights add up to no more than the grid allows") {
  std::vector<double> weights = {1, 1, 1, 0};
  round_case_weights(weights);
  CHECK(weights[0] * unit_weight == 357'913'941);
  CHECK(weights[3] == 0);
}

void halve_down(ProofNode& node, int depth) {
  if (depth == 0) return node.steps.close(0, std::vector<double>{1}, {});
  node.steps.halve({0, static_cast<std::uint32_t>(depth)});
  for (int side = 0; side < 2; ++side) halve_down(*node.add_branch(), depth - 1);
}

std::string in_preorder(const ProofNode& node) {
  std::string text = node.steps.text();
  for (const auto& branch : node.branches) text += in_preorder(*branch);
  return text;
}

TEST_CASE("a large proof's pieces, put back in their places, are the whole proof") {
  ProofNode root;
  halve_down(root, 12);
  const std::string text = in_preorder(root);
  // The path to an open leaf stays a tree, and all beside it is shelved.
  const ProofNode* open = &root;
  while (!open->branches.empty()) open = open->branches[1].get();
  const bool shelves = GENERATE(false, true);
  shelve_closed(root, {open}, shelves ? 0 : SIZE_MAX);
  CHECK((root.branches[0]->shelved != nullptr) == shelves);
  CHECK(root.branches[1]->shelved == nullptr);
  CHECK(count_leaves(root) == 1 << 12);
  const std::vector<std::string> pieces = proof_pieces(root);
  REQUIRE(pieces.size() > 4);
  std::string whole = pieces[0];
  for (std::size_t k = pieces.size() - 1; k > 0; --k) {
    const std::string name = "p" + std::to_string(k);
    whole.replace(whole.find(name), name.size(), pieces[k]);
  }
  CHECK(" " + whole == text);
}

}  // namespace
}  // namespace hullproof
