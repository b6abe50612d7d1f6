#include "hullproof/report/proof_shape.hpp"

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

/// A branch whose tokens are yet to come, and how many cases it has open.
struct OpenBranch {
  std::size_t index;
  std::size_t cases;
};

bool is_of_input(std::string_view token) {
  const std::string_view node = token.substr(1, token.find(':') - 1);
  return !node.empty() && node.find_first_not_of('0') == std::string_view::npos;
}

void read_split(std::string_view token, ProofBranch& branch) {
  using enum ProofBranch::Kind;
  branch.kind = token[0] == 'f' ? cases : is_of_input(token) ? input : unit;
  if (branch.kind != input) return;
  const std::string_view place = token.substr(token.find(':') + 1);
  branch.input = decode_list(place.substr(0, place.find(':'))).at(0);
  if (token[0] == 's') branch.cut = 0;
  if (token[0] == 'v') branch.cut = decode_number(place.substr(place.find(':') + 1));
}

}  // namespace

std::vector<ProofBranch> proof_shape(const std::vector<std::string_view>& pieces,
                                     std::size_t cases) {
  std::vector<ProofBranch> tree(1);
  std::vector<std::pair<std::string_view, OpenBranch>> waiting = {{pieces[0], {0, cases}}};
  while (!waiting.empty()) {
    std::string_view text = waiting.back().first;
    std::vector<OpenBranch> pending = {waiting.back().second};
    waiting.pop_back();
    while (!pending.empty()) {
      const std::string_view token = take_word(text);
      const auto is_one_of = [&](std::string_view letters) {
        return letters.find(token[0]) != std::string_view::npos;
      };
      const OpenBranch own = pending.back();
      if (is_one_of("shvmf")) {
        read_split(token, tree[own.index]);
        pending.pop_back();
        const bool of_cases = token[0] == 'f';
        for (const std::size_t open :
             {of_cases ? own.cases - 1 : own.cases, of_cases ? 1 : own.cases}) {
          if (open == 0) continue;
          pending.push_back({tree.size(), open});
          tree[own.index].children.insert(tree[own.index].children.begin(), tree.size());
          tree.push_back({.depth = tree[own.index].depth + 1});
        }
      } else if (token[0] == 'n' || (is_one_of("abtuw") && is_of_input(token))) {
        tree[own.index].narrows = true;
      } else if (is_one_of("ABp") || (is_one_of("ce") && --pending.back().cases == 0)) {
        if (token[0] == 'p') waiting.emplace_back(pieces[decode_list(token.substr(1)).at(0)], own);
        pending.pop_back();
      }
    }
  }
  for (std::size_t k = tree.size(); k-- > 0;) {
    tree[k].leaves = tree[k].children.empty() ? 1 : 0;
    for (const std::size_t child : tree[k].children) tree[k].leaves += tree[child].leaves;
  }
  return tree;
}

}  // namespace hullproof
