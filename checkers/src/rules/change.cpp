// How far a layer's weights are from those of another, such as the layer that it was made from.
#include "rules.hpp"

namespace hullproof_check {

std::string check_change(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "layer", "weights", "bound"});
  const std::size_t index = claim.count("layer", 0, facts.layers().size() - 1);
  const Layer& layer = facts.layers()[index];
  const Matrix given = claim.rows("weights", layer.inputs());
  require(given.rows() >= 1 && given.rows() <= layer.units(), "weights has ",
          counted(given.rows(), "row"), ", and the layer has ", counted(layer.units(), "unit"));
  const Rational bound = claim.number("bound");
  require_that(bound, Is::at_least, 0, "bound");
  Rational sum = 0;
  for (std::size_t u = 0; u < given.rows(); ++u)
    sum += squared_distance(layer.weights(), u, given, u);
  require_that(sum, Is::at_most, times(bound, bound),
               "the sum of the squared changes, and bound^2");
  return words("In layer ", index, ", the weights of ",
               given.rows() == layer.units() ? "all " : "the first ", counted(given.rows(), "unit"),
               " are within ", show(bound, Round::up),
               " of those in the claim, in the Frobenius norm. So at any input x of the layer, "
               "the units' sums differ by at most that times |x|.");
}

}  // namespace hullproof_check
