// When a search that splits units gives up its tree, and starts again on refined bounds. All times
// are in the work of a FloatMap.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

namespace hullproof {

class RefinementSchedule {
 public:
  /// Until this call, none is ever due. It takes the work of one batch of subproblems.
  void begin(std::size_t batch, std::size_t listed_places);
  /// After each round: the lowest bound of an open branch, while those are the ones that are split.
  void note(std::size_t work, std::optional<double> lowest);
  bool is_due(std::size_t work, double share_proved) const;

  /// Returns the splits that each unit's bound gets. The time may run out before `end_refining`.
  std::size_t start_refining(std::size_t work);
  /// So much of the units' gaps is `left`, as a share.
  void end_refining(std::size_t work, std::size_t cost, double left);

  nlohmann::json state() const;
  void restore(const nlohmann::json& state);

 private:
  double work_to_close() const;

  std::optional<std::size_t> refine_at_;
  /// It happens this soon if next to nothing is proved by then.
  std::size_t give_up_at_ = SIZE_MAX;
  std::size_t expected_cost_ = 0;
  std::size_t splits_ = 0;
  bool was_cut_short_ = false;
  std::size_t planted_at_ = 0;
  /// The work on this tree and the lowest bound then, back to about half of the present work.
  std::vector<std::pair<double, double>> history_;
};

}  // namespace hullproof
