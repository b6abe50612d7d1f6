// A bound on the largest singular value of an operand's map A.
#include <algorithm>

#include "core/kernel_gram.hpp"
#include "core/resources.hpp"
#include "core/semidefinite.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// ‖G‖ ≤ ‖G̃‖ + ‖G − G̃‖ for the shortened G̃, and ‖G̃‖² = ‖G̃²‖ since it is symmetric.
void require_kernel_below(const LinearMap& map, std::size_t squarings, Rational limit) {
  KernelGram gram(map);
  for (std::size_t k = 0; k < squarings; ++k) {
    limit -= gram.shorten();
    require_that(limit, Is::at_least, 0, "the bound, less the rounding");
    limit = times(limit, limit);
    gram.square();
  }
  require_that(gram.norm_bound(), Is::at_most, limit, "the power of the Gram kernel, and of bound");
}

/// Of the magnitudes. By Schur's test this bounds ‖A‖².
Rational row_sum_times_column_sum(const LinearMap& map) {
  std::vector<Integer> rows(map.rows());
  std::vector<Integer> columns(map.columns());
  const std::size_t bits = map.weights().bits();
  spend(dot_steps(64.0 * map.places(), bits, 1));
  std::vector<Integer> magnitudes(map.places());
  for (std::size_t k = 0; k < magnitudes.size(); ++k) magnitudes[k] = abs(map.numerator(k));
  for (std::size_t i = 0; i < map.rows(); ++i) {
    spend(dot_steps(16.0 * map.stored(i), bits, 1));
    map.for_row(i, [&](std::size_t j, std::size_t place) {
      rows[i] += magnitudes[place];
      columns[j] += magnitudes[place];
    });
  }
  const Integer& denominator = map.weights().denominator();
  return fraction(std::ranges::max(metered(rows)) * std::ranges::max(metered(columns)),
                  denominator * denominator);
}

}  // namespace

std::string check_norm(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "node", "operand", "bound", "witness", "squarings"});
  const std::size_t node = claim.count("node", 0, facts.graph().size() - 1);
  const Affine* sum = facts.graph()[node].as<Affine>();
  if (sum == nullptr || sum->operands.empty()) reject("node ", node, " has no operands");
  const std::vector<Operand>& operands = sum->operands;
  const std::size_t operand = claim.count("operand", 0, operands.size() - 1);
  const LinearMap& map = *operands[operand].map;
  const Rational bound = claim.number("bound");
  require_that(bound, Is::at_least, 0, "bound");
  require(!claim.has("witness") || !claim.has("squarings"), "there is a witness and squarings");
  if (claim.has("witness")) {
    const Matrix gram = smaller_gram(map.matrix());
    const Rational square = bound * bound;
    require_semidefinite(claim, "witness", gram.rows(), [&](auto i, auto j) -> Rational {
      return (i == j ? square : 0) - gram.at(i, j);
    });
  } else if (claim.has("squarings")) {
    require_kernel_below(map, claim.count("squarings", 0, 6), bound * bound);
  } else {
    require_that(row_sum_times_column_sum(map), Is::at_most, bound * bound,
                 "the largest row sum times the largest column sum, and bound^2");
  }
  Rational& known = facts.norms.try_emplace({node, operand}, bound).first->second;
  known = std::min(known, bound);
  return words("The ", map.convolution() ? "convolution" : "matrix", " from node ",
               operands[operand].node, " to node ", node, " has a norm of at most ",
               show(bound, Round::up), ".");
}

}  // namespace hullproof_check
