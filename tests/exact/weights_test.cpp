#include "hullproof/exact/weights.hpp"

#include <rapidcheck/catch.h>

#include <catch2/catch.hpp>
#include <cmath>

#include "small_sets.hpp"

namespace hullproof {
namespace {

TEST_CASE("floats, words and long integers hold the same numbers") {
  rc::prop("", [] {
    const int spread = *rc::gen::element(0, 10, 60, 120);
    std::vector<float> floats(testing::pick(1, 6));
    for (float& value : floats)
      value = std::ldexp(static_cast<float>(testing::pick(-99, 99)),
                         testing::pick(-spread - 20, spread));
    const Vector exact(floats.begin(), floats.end());
    const Weights stored(floats);
    RC_ASSERT(stored == Weights(over_common_denominator(exact)));
    for (const Weights& weights : {stored, Weights(stored.scaled())}) {
      Integer sum = 5;
      weights.add_multiple(sum, 0, -3);
      RC_ASSERT(fraction(sum - 5, weights.denominator()) == -3 * exact[0]);
      Weights last = weights.picked(2, [&](std::size_t k) { return floats.size() - 1 + k; });
      last.reduce();
      RC_ASSERT(last == Weights(over_common_denominator({exact.back(), 0})));
      RC_ASSERT(weights[0] == exact[0] && weights.doubles(3)[0] == 8.0 * floats[0]);
    }
  });
}

}  // namespace
}  // namespace hullproof
