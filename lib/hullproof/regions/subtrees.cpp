#include "hullproof/regions/subtrees.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "hullproof/regions/input_splitting.hpp"
#include "hullproof/regions/tree_state.hpp"
#include "hullproof/regions/unit_splitting.hpp"

namespace hullproof {
namespace {

/// In the work of a FloatMap, some seconds.
constexpr std::size_t longest_round = 10'000'000'000;

}  // namespace

Stop grow_elsewhere(const FloatProblem& problem, Splitting& splitting,
                    const std::vector<std::size_t>& open, const Elsewhere& elsewhere,
                    const Budget& budget) {
  std::vector<OpenBranch> branches = splitting.release();
  const std::size_t count = std::min(elsewhere.pieces, branches.size());
  std::vector<Json> pieces(count, {{"grid_step", problem.grid_step},
                                   {"open", open},
                                   {"setting", splitting.setting()},
                                   {"work", std::min(splitting.work / 2, longest_round)}});
  for (std::size_t k = 0; k < count; ++k) pieces[k]["seed"] = budget.seed + splitting.work + k;
  for (std::size_t k = 0; k < branches.size(); ++k)
    pieces[k % count]["branches"].push_back(branches[k].state);

  std::vector<Json> answers(count);
  try {
    answers = elsewhere.grow(std::move(pieces), budget);
  } catch (const OutOfTime&) {
    answers.assign(count, nullptr);
  }
  for (const Json& answer : answers) {
    if (answer.contains("stop")) return answer["stop"].get<Stop>();
  }
  for (std::size_t k = 0; k < branches.size(); ++k) {
    Json& answer = answers[k % count];
    answer.is_null() ? splitting.adopt(branches[k])
                     : graft(answer.at("trees").at(k / count), *branches[k].proof, splitting);
  }
  std::size_t longest = 0;
  for (const Json& answer : answers) {
    if (answer.is_null()) continue;
    longest = std::max(longest, answer.at("work").get<std::size_t>());
    splitting.proved += answer.at("proved").get<double>();
  }
  splitting.work += longest;
  if (std::ranges::any_of(answers, &Json::is_null)) throw OutOfTime();
  return std::nullopt;
}

Json grow_piece(FloatProblem& problem, const Json& piece, const Budget& budget) {
  problem.grid_step = piece.at("grid_step");
  const auto seed = piece.at("seed").get<std::uint64_t>();
  const auto open = piece.at("open").get<std::vector<std::size_t>>();
  const std::unique_ptr<Splitting> splitting =
      piece.at("setting").is_null()
          ? std::unique_ptr<Splitting>(std::make_unique<InputSplitting>(problem, seed))
          : std::make_unique<UnitSplitting>(problem, piece["setting"], open);
  for (const Json& state : piece.at("branches"))
    splitting->adopt({splitting->proof->add_branch(), state});

  Attack attack(problem, seed);
  const auto most = piece.at("work").get<std::size_t>();
  for (std::size_t attacks = 0; !splitting->is_done() && splitting->work < most;) {
    Stop stop = splitting->advance(budget);
    if (!stop && 20 * attack.work < splitting->work)
      stop = attack_from_leads(attack, splitting->leads, open, attacks++, budget);
    if (stop) return {{"stop", stop}};
  }
  std::map<const ProofNode*, Json> states = splitting->release_by_node();
  // A piece is short, and shelves nothing.
  std::vector<Spooled> shelf;
  Json trees;
  for (const auto& branch : splitting->proof->branches)
    trees.push_back(tree_state(*branch, states, shelf));
  return {{"trees", std::move(trees)}, {"work", splitting->work}, {"proved", splitting->proved}};
}

}  // namespace hullproof
