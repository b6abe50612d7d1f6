// Bounds on |Δz|²/|Δx|² multiply from layer to layer.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/spans.hpp"
#include "core/stretches.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

std::string distance_words(const std::string& span, const std::string& place,
                           const Interval& bounds) {
  return words("For any two real inputs of ", span, ", |dz|^2/|dx|^2", place, " lies between ",
               show(bounds.lower, Round::down), " and ", show(bounds.upper, Round::up),
               bounds.lower > 0 ? ", so the map is injective." : ".");
}

std::string check_distance_in_graph(Facts& facts, const Json& value) {
  const bool by_pieces = value.contains("pieces");
  const Object claim(value,
                     {"kind", "from", "to", "lower", "upper", by_pieces ? "pieces" : "linear"});
  const Graph& graph = facts.graph();
  claim.count("from", 0, 0);
  const std::size_t to = claim.count("to", 1, graph.size() - 1);
  const Interval bounds = {claim.number("lower"), claim.number("upper")};
  const SpanBound span = (by_pieces ? least_by_pieces : least_by_linear)(graph, to, claim);
  require(facts.shares.contains(span.from), "no earlier claim has a lower bound at node ",
          span.from);
  require_that(bounds.lower, Is::at_most, times(span.factor, facts.shares.at(span.from)),
               "lower, and the factor times the lower bound at node ", span.from);
  const Rational stretch = Stretches{graph, facts.norms, facts.stretches}.of(to);
  require_that(bounds.upper, Is::at_least, times(stretch, stretch),
               "upper, and the squared stretch");
  Rational& known = facts.shares.try_emplace(to, bounds.lower).first->second;
  known = std::max(known, bounds.lower);
  if (to + 1 == graph.size()) facts.record_lipschitz(bounds.upper);
  return distance_words("the network", to + 1 == graph.size() ? "" : words(" at node ", to),
                        bounds);
}

}  // namespace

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
  if (facts.version >= 3 && facts.given_layers.empty())
    return check_distance_in_graph(facts, value);
  const Object claim(value, {"kind", "from", "to", "lower", "upper"});
  const std::size_t from = claim.count("from", 0, facts.layers().size() - 1);
  const std::size_t to = claim.count("to", from + 1, facts.layers().size());
  const Interval bounds = {claim.number("lower"), claim.number("upper")};
  const std::optional<Interval> factors = distance_factors(facts, from, to);
  if (!factors) reject("no earlier claim bounds the eigenvalues of one of the layers");
  require_that(bounds.lower, Is::at_most, factors->lower, "lower, and the product of the factors");
  require_that(bounds.upper, Is::at_least, factors->upper, "upper, and the product of the factors");
  if (to - from == facts.layers().size()) facts.record_lipschitz(bounds.upper);
  return distance_words(name_layers(from, to), "", bounds);
}

}  // namespace hullproof_check
