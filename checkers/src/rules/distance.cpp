// Bounds on |Δz|²/|Δx|² multiply from layer to layer.
#include <algorithm>

#include "rules.hpp"

namespace hullproof_check {

std::optional<Interval> distance_factors(const Facts& facts, std::size_t from, std::size_t to) {
  Interval product = {1, 1};
  for (std::size_t k = from; k < to; ++k) {
    if (!facts.eigenvalues.contains(k)) return std::nullopt;
    // The least and greatest square of the activation's difference quotient.
    Interval slopes = {1, 1};
    if (facts.two_sided.at(k)) {
      slopes.lower = fraction(1, 2);
    } else if (const Layer& layer = facts.layers()[k]; layer.activation != Activation::linear) {
      const Rational square = layer.slope * layer.slope;
      slopes = {layer.slope > 0 ? std::min<Rational>(1, square) : 0, std::max<Rational>(1, square)};
    }
    product.lower = times(product.lower, slopes.lower * facts.eigenvalues.at(k).lower);
    product.upper = times(product.upper, slopes.upper * facts.eigenvalues.at(k).upper);
  }
  return product;
}

std::string check_distance(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "from", "to", "lower", "upper"});
  const std::size_t from = claim.count("from", 0, facts.layers().size() - 1);
  const std::size_t to = claim.count("to", from + 1, facts.layers().size());
  const Interval bounds = {claim.number("lower"), claim.number("upper")};
  const std::optional<Interval> factors = distance_factors(facts, from, to);
  if (!factors) reject("no earlier claim bounds the eigenvalues of one of the layers");
  require_that(bounds.lower, Is::at_most, factors->lower, "lower, and the product of the factors");
  require_that(bounds.upper, Is::at_least, factors->upper, "upper, and the product of the factors");
  if (to - from == facts.layers().size()) facts.record_lipschitz(bounds.upper);
  return words("For any two real inputs of ", name_layers(from, to),
               ", |dz|^2/|dx|^2 lies between ", show(bounds.lower, Round::down), " and ",
               show(bounds.upper, Round::up),
               bounds.lower > 0 ? ", so the map is injective." : ".");
}

}  // namespace hullproof_check
