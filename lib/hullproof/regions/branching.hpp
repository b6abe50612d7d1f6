// The search below a proof's first bounds. The two ways to split take turns, with the attack
// beside them. Turns are measured in products, not in time, so the outcome does not depend on the
// machine's load.
#pragma once

#include "hullproof/regions/input_splitting.hpp"
#include "hullproof/regions/search.hpp"
#include "hullproof/regions/unit_splitting.hpp"

namespace hullproof {

/// In the work of a FloatMap, about a millisecond. Most proofs for few inputs end within twenty
/// times that.
constexpr double head_start = 3e6;

/// Halving so few inputs tries enough points, and costs less than the attack's steps.
inline bool is_flat(const FloatProblem& problem) {
  return problem.is_enclosed() && problem.free_inputs().size() <= 3;
}

inline bool is_tie(const Stop& stop) {
  const auto* unsettled = stop ? std::get_if<Unsettled>(&*stop) : nullptr;
  return unsettled != nullptr && unsettled->within_rounding;
}

class Branching {
 public:
  Branching(const FloatProblem& problem, const Bounds& root, std::vector<std::size_t> open,
            std::uint64_t seed);
  /// From `suspended`.
  Branching(const FloatProblem& problem, Json& state, const std::vector<Spooled>& shelf,
            std::uint64_t seed);

  /// Until it is done or has a stop, or else has done so much work. It can go on after OutOfTime.
  Stop run(Attack& attack, const Budget& budget, const Elsewhere& elsewhere, double most_work);
  bool is_done() const { return by_input_.is_done() || (share_ < 1 && by_unit_.is_done()); }
  /// Once it is done.
  std::unique_ptr<ProofNode> take_proof();
  double share_proved() const { return std::max(by_input_.proved, by_unit_.proved); }
  /// It cannot go on after this.
  Json suspended(std::vector<Spooled>& shelf);

 private:
  Stop take_turn(Splitting& splitting, const Budget& budget, const Elsewhere& elsewhere);
  bool is_attack_due(const Attack& attack, double work) const;
  Stop take_turn_and_attack(Splitting& splitting, Attack& attack, const Budget& budget,
                            const Elsewhere& elsewhere);
  std::string progress() const;
  double work() const { return static_cast<double>(by_input_.work + by_unit_.work); }

  const FloatProblem& problem_;
  std::vector<std::size_t> open_;
  InputSplitting by_input_;
  UnitSplitting by_unit_;
  /// Of the work, for splitting the input.
  double share_;
  std::size_t attacks_ = 0;
  /// From the last turn.
  std::vector<Attack::Start> leads_;
  /// The work before this run, and that at which closed subtrees were last shelved.
  double earlier_work_ = 0;
  double shelved_at_ = 0;
};

}  // namespace hullproof
