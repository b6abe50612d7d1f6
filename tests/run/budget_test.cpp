#include "hullproof/run/budget.hpp"

#include <catch2/catch.hpp>

namespace hullproof::testing {
namespace {

TEST_CASE("a step gets the time that it asks for, unless less is left") {
  const Budget endless;
  CHECK(endless.within(0).exhausted());
  const Budget hour = endless.within(3600);
  CHECK_FALSE(hour.exhausted());
  CHECK(hour.within(7200).deadline == hour.deadline);
  CHECK(hour.within(60).deadline < hour.deadline);
}

TEST_CASE("a quiet step reports nothing, and can still be interrupted") {
  std::string said;
  Budget budget;
  budget.on_progress = [&](const std::string& message) { said += message; };
  budget.interrupted = [] { return true; };
  budget.progress("a");
  budget.quiet().progress("b");
  CHECK(said == "a");
  CHECK(budget.quiet().exhausted());
}

}  // namespace
}  // namespace hullproof::testing
