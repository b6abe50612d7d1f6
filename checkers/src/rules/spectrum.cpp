// Bounds on the eigenvalues of a layer's Gram matrix.
#include "core/semidefinite.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_spectrum(Facts& facts, const Json& value) {
  const Object claim(
      value, {"kind", "layer", "lower", "upper", "lower_witness", "upper_witness", "upper_on"});
  const std::size_t layer = claim.count("layer", 0, facts.layers().size() - 1);
  const Interval bounds = {claim.number("lower"), claim.number("upper")};
  require_that(bounds.lower, Is::at_least, 0, "lower");
  const bool on_units = claim.has("upper_on");
  require(!on_units || claim.text("upper_on") == "units", "upper_on is not \"units\"");
  const bool has_lower = bounds.lower > 0 || claim.has("lower_witness");
  const Matrix a = facts.gram_factor(layer);
  const Matrix gram = has_lower || !on_units ? column_products(a) : Matrix();
  if (has_lower) {
    require_semidefinite(claim, "lower_witness", gram.rows(), [&](auto i, auto j) -> Rational {
      return i == j ? gram.at(i, j) - bounds.lower : gram.at(i, j);
    });
  }
  const Matrix products = on_units ? row_products(a, a) : gram;
  require_semidefinite(claim, "upper_witness", products.rows(), [&](auto i, auto j) -> Rational {
    return (i == j ? bounds.upper : 0) - products.at(i, j);
  });
  facts.record_eigenvalues(layer, bounds);
  return words("In layer ", layer, ", the eigenvalues of W W^T lie between ",
               show(bounds.lower, Round::down), " and ", show(bounds.upper, Round::up),
               facts.two_sided.at(layer) ? "; the layer is bidirectional." : ".",
               facts.name_gram_factor(layer));
}

}  // namespace hullproof_check
