#include "hullproof/regions/branching.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <utility>

#include "hullproof/regions/subtrees.hpp"
#include "hullproof/regions/tree_state.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Halving every side of a box takes 2^n boxes, which pays up to about ten inputs.
double share_of_inputs(const FloatProblem& problem) {
  const std::size_t free = problem.free_inputs().size();
  if (problem.region.has_shape() || free == 0 || free > 24) return 0;
  return free <= 6 ? 0.95 : free <= 12 ? 0.6 : 0.1;
}

}  // namespace

Branching::Branching(const FloatProblem& problem, const Bounds& root, std::vector<std::size_t> open,
                     std::uint64_t seed)
    : problem_(problem),
      open_(std::move(open)),
      by_input_(problem, root, open_, seed),
      by_unit_(problem, root, open_),
      share_(by_input_.propagates() ? 0.8 : share_of_inputs(problem)) {}

Branching::Branching(const FloatProblem& problem, Json& state, const std::vector<Spooled>& shelf,
                     std::uint64_t seed)
    : problem_(problem),
      open_(state.at("open").get<std::vector<std::size_t>>()),
      by_input_(problem, seed),
      by_unit_(problem, state.at("by_unit").at("setting"), open_),
      share_(state.at("share")),
      attacks_(state.at("attacks")) {
  resume(by_input_, state.at("by_input"), shelf);
  resume(by_unit_, state.at("by_unit"), shelf);
  earlier_work_ = work();
}

Json Branching::suspended(std::vector<Spooled>& shelf) {
  Json state = {{"open", open_}, {"share", share_}, {"attacks", attacks_}};
  state["by_input"] = suspend(by_input_, shelf);
  state["by_unit"] = suspend(by_unit_, shelf);
  return state;
}

std::unique_ptr<ProofNode> Branching::take_proof() {
  return std::move(by_input_.is_done() ? by_input_.proof : by_unit_.proof);
}

/// A search that ends sooner than a task is sent and answered stays here.
Stop Branching::take_turn(Splitting& splitting, const Budget& budget, const Elsewhere& elsewhere) {
  if (elsewhere.pieces > 0 && splitting.work > 15 * head_start && splitting.open_branches() > 1) {
    Stop stop = grow_elsewhere(problem_, splitting, open_, elsewhere, budget);
    if (stop || splitting.is_done()) return stop;
  }
  return splitting.advance(budget);
}

/// The attack gets half of the work at first, and a twentieth in a long search.
bool Branching::is_attack_due(const Attack& attack, double work) const {
  return attack.work * (is_flat(problem_) ? 100 : 1 + std::min<std::size_t>(attacks_ / 4, 19)) <
         work - earlier_work_;
}

/// The attack that the last turn has earned runs beside this turn, and counts as if it came first.
Stop Branching::take_turn_and_attack(Splitting& splitting, Attack& attack, const Budget& budget,
                                     const Elsewhere& elsewhere) {
  const double earned = work();
  if (!is_attack_due(attack, earned)) return take_turn(splitting, budget, elsewhere);
  std::atomic<bool> is_settled = false;
  Budget own = budget;
  own.interrupted = [&] { return is_settled || budget.exhausted(); };
  Stop found;
  Stop stop;
  const std::array<std::function<void()>, 2> tasks = {
      [&] {
        for (; !found && is_attack_due(attack, earned) && !own.exhausted(); ++attacks_)
          found = attack_from_leads(attack, leads_, open_, attacks_, own);
        if (found) is_settled = true;
      },
      [&] {
        own.poll();
        stop = take_turn(splitting, own, elsewhere);
        if (!stop && splitting.is_done()) is_settled = true;
      }};
  try {
    // Other processes are called from the job's own thread.
    if (elsewhere.pieces > 0) {
      for (const auto& task : tasks) task();
    } else {
      parallel_for(tasks.size(), [&](std::size_t k) { tasks[k](); });
    }
  } catch (const OutOfTime&) {
    if (!found) throw;
  }
  return found ? found : stop;
}

std::string Branching::progress() const {
  const bool of_input =
      by_input_.proved != by_unit_.proved ? by_input_.proved > by_unit_.proved : share_ > 0.5;
  const Splitting& ahead = of_input ? static_cast<const Splitting&>(by_input_) : by_unit_;
  return fmt::format("{:.1f}% proved; {} open, whose lowest bound is {:.3g}",
                     std::floor(1000 * share_proved()) / 10, ahead.open_branches(),
                     ahead.lowest_bound());
}

Stop Branching::run(Attack& attack, const Budget& budget, const Elsewhere& elsewhere,
                    double most_work) {
  while (!is_done()) {
    const bool of_input =
        share_ > 0 && by_input_.work * (1 - share_) <= (by_unit_.work + head_start) * share_;
    Splitting& chosen = of_input ? static_cast<Splitting&>(by_input_) : by_unit_;
    Stop stop = take_turn_and_attack(chosen, attack, budget, elsewhere);
    leads_ = std::exchange(chosen.leads, {});
    if (stop) {
      if (!problem_.is_enclosed() || !is_tie(stop)) return stop;
      // No linear program has confirmed this tie. Halving may yet get past it, or an attack.
      if (!of_input && share_ > 0) {
        share_ = 1;
        continue;
      }
      for (const std::size_t end = attacks_ + 8; attacks_ < end; ++attacks_) {
        if (Stop found = attack_from_leads(attack, leads_, open_, attacks_, budget)) return found;
      }
      return stop;
    }
    if (is_done() || work() > most_work) break;
    if (budget.on_progress) budget.progress(progress());
    if (work() > shelved_at_ + 300 * head_start) {
      shelved_at_ = work();
      for (Splitting* each : std::initializer_list<Splitting*>{&by_input_, &by_unit_})
        shelve_closed(*each->proof, each->open_nodes(), 1 << 24);
    }
  }
  return std::nullopt;
}

}  // namespace hullproof
