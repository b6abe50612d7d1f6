// How far a layer's Gram matrix Q = AᵀA is from the identity.
#include "core/semidefinite.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_gram(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "layer", "penalty", "projector_rank", "rank"});
  const std::size_t layer = claim.count("layer", 0, facts.layers().size() - 1);
  const Matrix a = facts.gram_factor(layer);
  const Matrix gram = smaller_gram(a);
  Rational trace = 0;
  Rational squares = 0;
  for (std::size_t i = 0; i < gram.rows(); ++i) {
    trace += gram.at(i, i);
    squares += squared_norm(gram, i);
  }
  const Rational penalty = claim.number("penalty");
  require_that(squares - 2 * trace + a.columns(), Is::equal_to, penalty, "|Q - I|^2");
  std::string statement = words("Layer ", layer, " has |W W^T - I|^2 = ", show(penalty));
  if (penalty == 0) {
    facts.record_eigenvalues(layer, {1, 1});
    facts.orthogonal[layer] = facts.two_sided.at(layer);
    if (facts.orthogonal[layer]) statement += ": it is orthogonal and bidirectional";
  }
  if (claim.has("projector_rank")) {
    const std::size_t rank = claim.count("projector_rank", 0, a.columns());
    require_that(trace, Is::equal_to, rank, "the trace of Q");
    const Matrix square = row_products(gram, gram);
    for (std::size_t i = 0; i < gram.rows(); ++i) {
      within(words("Q is no projector; row ", i, " of the square"),
             [&] { require_same_point(square, i, gram, i); });
    }
    statement += words(", and W W^T is a projector of rank ", rank);
  }
  if (claim.has("rank")) {
    const std::size_t rank = claim.count("rank", 0, a.columns());
    require_that(semidefinite_rank(gram), Is::equal_to, rank, "the rank of Q");
    statement += words(", and W has rank ", rank);
  }
  return statement + "." + facts.name_gram_factor(layer);
}

}  // namespace hullproof_check
