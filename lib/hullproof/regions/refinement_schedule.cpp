#include "hullproof/regions/refinement_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hullproof/exact/json_values.hpp"

namespace hullproof {

/// The first refinement costs about a batch for every forty places. The tree gets a sixth of that.
void RefinementSchedule::begin(std::size_t batch, std::size_t listed_places) {
  expected_cost_ = batch * listed_places / 40;
  refine_at_ = expected_cost_ / 6;
}

void RefinementSchedule::note(std::size_t work, std::optional<double> lowest) {
  if (!lowest || !std::isfinite(*lowest)) return history_.clear();
  history_.emplace_back(work - planted_at_, *lowest);
  while (history_.size() > 2 && 2 * history_[1].first <= history_.back().first)
    history_.erase(history_.begin());
}

/// Each doubling of a tree raises its lowest bound by about as much as the last one did.
double RefinementSchedule::work_to_close() const {
  if (history_.size() < 2) return INFINITY;
  const auto [then, before] = history_.front();
  const auto [now, lowest] = history_.back();
  return lowest > before ? now * (std::pow(now / then, -lowest / (lowest - before)) - 1) : INFINITY;
}

bool RefinementSchedule::is_due(std::size_t work, double share_proved) const {
  if (!refine_at_ || (work < *refine_at_ && (work < give_up_at_ || share_proved >= 1e-3)))
    return false;
  // A bound that only creeps towards 0 must not put it off for ever.
  return work > *refine_at_ + expected_cost_ || !(2 * work_to_close() < expected_cost_);
}

std::size_t RefinementSchedule::start_refining(std::size_t work) {
  // Runs that are each too short for a refinement get on without it.
  if (std::exchange(was_cut_short_, true)) refine_at_ = give_up_at_ = 2 * work;
  return splits_;
}

/// Each refinement costs about four times the last. The next waits until the subproblems have had
/// as much work as this one, or six times that if it has closed under an eighth of the gap. If even
/// splits close under a twentieth, as in wide convolutional layers, there is no next.
void RefinementSchedule::end_refining(std::size_t work, std::size_t cost, double left) {
  was_cut_short_ = false;
  planted_at_ = work;
  history_.clear();
  expected_cost_ = 4 * cost;
  refine_at_ = work + cost * (left < 0.88 ? 1 : 6);
  give_up_at_ = left < 0.88 ? work + cost / 6 : SIZE_MAX;
  if (splits_ > 0 && !(left < 0.95)) refine_at_.reset();
  splits_ = std::max<std::size_t>(4 * splits_, 4);
}

Json RefinementSchedule::state() const {
  return Json::array(
      {refine_at_, give_up_at_, expected_cost_, splits_, was_cut_short_, planted_at_, history_});
}

void RefinementSchedule::restore(const Json& state) {
  state.at(0).get_to(refine_at_);
  give_up_at_ = state.at(1);
  expected_cost_ = state.at(2);
  splits_ = state.at(3);
  was_cut_short_ = state.at(4);
  planted_at_ = state.at(5);
  state.at(6).get_to(history_);
}

}  // namespace hullproof
