#include "hullproof/regions/splitting.hpp"

#include <atomic>
#include <utility>

#include "hullproof/run/parallel.hpp"

namespace hullproof {

std::map<const ProofNode*, Json> Splitting::release_by_node() {
  std::map<const ProofNode*, Json> states;
  for (OpenBranch& branch : release()) states[branch.proof] = std::move(branch.state);
  return states;
}

Stop first_stop(std::size_t tasks, const std::function<Stop(std::size_t)>& run) {
  std::vector<Stop> stops(tasks);
  std::atomic<std::size_t> stopped = tasks;
  parallel_for(tasks, [&](std::size_t k) {
    if (k < stopped) stops[k] = run(k);
    if (stops[k]) stopped = k;
  });
  const auto first = std::ranges::find_if(stops, &Stop::has_value);
  return first == stops.end() ? std::nullopt : std::move(*first);
}

Stop attack_from_leads(Attack& attack, std::vector<Attack::Start>& latest,
                       std::span<const std::size_t> open, std::size_t turn, const Budget& budget) {
  const std::vector<Attack::Start> leads = std::exchange(latest, {});
  const float stride = leads.empty() || turn % 2 == 0 ? 0.25F : 0.02F;
  if (auto found = attack.run(leads, open, 40, stride, budget)) return *found;
  return std::nullopt;
}

}  // namespace hullproof
