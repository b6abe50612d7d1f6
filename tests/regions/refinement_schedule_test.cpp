#include "hullproof/regions/refinement_schedule.hpp"

#include <catch2/catch.hpp>

#include "hullproof/exact/json_values.hpp"

namespace hullproof {
namespace {

/// After a refinement that has cost 1000, a tree whose lowest bound goes from −1 to this.
RefinementSchedule after_doubling(double lowest) {
  RefinementSchedule schedule;
  schedule.begin(10, 4000);
  schedule.start_refining(0);
  schedule.end_refining(1000, 1000, 0.5);
  schedule.note(1500, -1);
  schedule.note(2000, lowest);
  RefinementSchedule copy;
  copy.restore(schedule.state());
  return copy;
}

TEST_CASE("a refinement waits for a tree that is about to close, but not for ever") {
  CHECK(!after_doubling(-0.9).is_due(1999, 0.5));
  CHECK(after_doubling(-0.9).is_due(2000, 0.5));
  CHECK(after_doubling(-1.1).is_due(2000, 0.5));
  CHECK(!after_doubling(-0.4).is_due(2000, 0.5));
  CHECK(after_doubling(-0.4).is_due(7000, 0.5));
}

}  // namespace
}  // namespace hullproof
