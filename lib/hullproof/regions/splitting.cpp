#include "hullproof/regions/splitting.hpp"

#include <utility>

namespace hullproof {

Stop attack_from_leads(Attack& attack, Splitting& splitting, std::span<const std::size_t> open,
                       std::size_t turn, const Budget& budget) {
  const std::vector<Attack::Start> leads = std::exchange(splitting.leads, {});
  const float stride = leads.empty() || turn % 2 == 0 ? 0.25F : 0.02F;
  if (auto found = attack.run(leads, open, 40, stride, budget)) return *found;
  return std::nullopt;
}

}  // namespace hullproof
