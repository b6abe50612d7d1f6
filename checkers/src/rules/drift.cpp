// The true network stays near the one with the listed weights.
#include "core/drift.hpp"

#include "rules.hpp"

namespace hullproof_check {

std::string check_drift(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "size", "bound"});
  require(!facts.network().is_enclosed(), "the network has an enclosed node");
  const Rational size = claim.number("size");
  const Rational bound = claim.number("bound");
  require_that(size, Is::at_least, 0, "size");
  require_that(Drift(facts.graph()).within(size), Is::at_most, bound, "the drift");
  return words("At every input with no magnitude above ", show(size, Round::down),
               ", each value of the true network is within ", show(bound, Round::up),
               " of that which the listed weights give.");
}

}  // namespace hullproof_check
