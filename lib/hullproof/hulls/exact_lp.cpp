// Is there λ ≥ 0 that solves the equations of a common point? If not, Farkas' lemma gives a normal.
#include <CGAL/Gmpz.h>
#include <CGAL/QP_functions.h>
#include <CGAL/QP_models.h>

#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <stdexcept>

#include "hullproof/hulls/exact_route.hpp"
#include "hullproof/hulls/exact_test.hpp"

namespace hullproof {
namespace {

using CGAL::Gmpz;

/// The solver has no way to stop it, but it asks for columns all the time.
struct PollingColumn {
  const std::vector<std::vector<Gmpz>>* columns;
  const Budget* budget;

  const Gmpz* operator()(int k) const {
    budget->poll();
    return (*columns)[k].data();
  }
};

}  // namespace

ExactAnswer solve_exact_lp(const Coordinates& coordinates, const Rows& first, const Rows& second,
                           const Budget& budget) {
  const std::size_t n = coordinates.dimensions();
  const IntegerMatrix equations = overlap_equations(coordinates, first, second);
  std::vector<std::vector<Gmpz>> columns(equations.columns());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    for (std::size_t j = 0; j < n + 2; ++j) columns[k].emplace_back(equations(j, k).get_mpz_t());
  }
  std::vector<Gmpz> right;
  for (const Integer& value : overlap_right_side(n)) right.emplace_back(value.get_mpz_t());
  const std::vector<Gmpz> costs(columns.size(), Gmpz(0));
  const auto program = CGAL::make_nonnegative_linear_program_from_iterators(
      columns.size(), right.size(),
      boost::make_transform_iterator(boost::counting_iterator<int>(0),
                                     PollingColumn{&columns, &budget}),
      right.begin(), CGAL::Const_oneset_iterator<CGAL::Comparison_result>(CGAL::EQUAL),
      costs.begin(), Gmpz(0));
  CGAL::Quadratic_program_options options;
  options.set_pricing_strategy(CGAL::QP_BLAND);
  const auto solution = CGAL::solve_nonnegative_linear_program(program, Gmpz(), options);

  if (solution.is_infeasible()) {
    IntegerVector normal;
    auto multiplier = solution.infeasibility_certificate_begin();
    for (std::size_t j = 0; j < n; ++j, ++multiplier) normal.emplace_back(Gmpz(*multiplier).mpz());
    return normal;
  }
  // The support is solved again, so that the verdict does not rest on the library's word.
  Rows support_first;
  Rows support_second;
  auto weight = solution.variable_numerators_begin();
  for (std::size_t k = 0; k < columns.size(); ++k, ++weight) {
    if (*weight == 0) continue;
    if (k < first.size()) {
      support_first.push_back(first[k]);
    } else {
      support_second.push_back(second[k - first.size()]);
    }
  }
  if (auto overlap = confirm_overlap(coordinates, support_first, support_second, budget))
    return *overlap;
  throw std::logic_error("the exact LP gave a support that has no common point");
}

}  // namespace hullproof
