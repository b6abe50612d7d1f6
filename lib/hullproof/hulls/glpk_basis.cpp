// The linear program: minimise the 1-norm of the difference between a point of each hull.
// At 0 the basic weights are a common point. Above 0 the dual solution is a separating normal.
#include <future>

#include "hullproof/exact/glpk_problem.hpp"
#include "hullproof/hulls/exact_route.hpp"
#include "hullproof/hulls/exact_test.hpp"
#include "hullproof/hulls/projection.hpp"

namespace hullproof {
namespace {

/// Columns: the weights, then for each coordinate an excess and a shortfall. False if an entry is
/// beyond the range of a double.
bool load_distance_program(GlpkProblem& problem, const IntegerMatrix& equations) {
  const int n = static_cast<int>(equations.rows()) - 2;
  for (int j = 0; j < n + 2; ++j) problem.add_row(GLP_FX, j < n ? 0 : 1);
  for (std::size_t k = 0; k < equations.columns(); ++k) {
    std::vector<GlpkProblem::Entry> entries;
    for (int j = 0; j < n + 2; ++j) {
      // GLPK's scaling multiplies two entries, which must stay below 2^1024.
      if (bit_length(equations(j, k)) > 400) return false;
      if (equations(j, k) != 0) entries.push_back({j + 1, equations(j, k).get_d()});
    }
    problem.add_nonnegative_column(0, entries);
  }
  for (int j = 1; j <= n; ++j) {
    problem.add_nonnegative_column(1, {{j, 1}});
    problem.add_nonnegative_column(1, {{j, -1}});
  }
  return true;
}

/// Runs in slices, to poll the budget between them, and gives up on a run that seems to cycle.
/// Only the exact method's slices are timed, since its path does not depend on where they end.
bool optimise(GlpkProblem& problem, bool exact, int& status, const Budget& budget) {
  glp_smcp options;
  glp_init_smcp(&options);
  // A slice is 200 pivots, or a second.
  options.it_lim = 200;
  if (exact) options.tm_lim = 1000;
  // The simplex method usually needs a few pivots a column; fifty mean that it cycles.
  const int most =
      glp_get_it_cnt(problem.handle()) + 1000 + 50 * glp_get_num_cols(problem.handle());
  for (status = GLP_EITLIM; status == GLP_EITLIM || status == GLP_ETMLIM;) {
    const int done = glp_get_it_cnt(problem.handle());
    if (done >= most) break;
    budget.poll();
    if (!problem.guarded(
            [&] { status = (exact ? glp_exact : glp_simplex)(problem.handle(), &options); }))
      return false;
    if (status == GLP_ETMLIM && glp_get_it_cnt(problem.handle()) == done) options.tm_lim *= 2;
  }
  return true;
}

/// The dual solution of the basis, whose first n entries are minus a normal.
std::optional<ScaledVector> dual_solution(glp_prob* problem, const IntegerMatrix& equations,
                                          const Budget& budget) {
  const std::size_t size = equations.rows();
  IntegerMatrix transposed(size, size);
  IntegerVector costs;
  for (int k = 0; k < glp_get_num_cols(problem); ++k) {
    if (glp_get_col_stat(problem, k + 1) != GLP_BS) continue;
    const int slack = k - static_cast<int>(equations.columns());
    if (slack >= 0) {
      transposed(costs.size(), slack / 2) = slack % 2 == 0 ? 1 : -1;
    } else {
      for (std::size_t j = 0; j < size; ++j) transposed(costs.size(), j) = equations(j, k);
    }
    costs.emplace_back(slack >= 0 ? 1 : 0);
  }
  for (std::size_t j = 0; j < size; ++j) {
    if (glp_get_row_stat(problem, j + 1) != GLP_BS) continue;
    transposed(costs.size(), j) = 1;
    costs.emplace_back(0);
  }
  return solve(transposed, costs, budget);
}

std::optional<ExactAnswer> evidence_of_basis(glp_prob* problem, const IntegerMatrix& equations,
                                             const Coordinates& coordinates, const Rows& first,
                                             const Rows& second, const Budget& budget) {
  if (std::optional<ScaledVector> dual = dual_solution(problem, equations, budget)) {
    IntegerVector normal(dual->numerators.begin(), dual->numerators.end() - 2);
    for (Integer& weight : normal) weight = -weight;
    if (hyperplane_along(coordinates, first, second, normal)) return normal;
  }
  int column = 0;
  const auto basic = [&](const Rows& rows) {
    Rows kept;
    for (const std::uint32_t row : rows) {
      if (glp_get_col_stat(problem, ++column) == GLP_BS) kept.push_back(row);
    }
    return kept;
  };
  const Rows basic_first = basic(first);
  return confirm_overlap(coordinates, basic_first, basic(second), budget);
}

std::optional<ExactAnswer> solve_on_this_thread(const Coordinates& coordinates, const Rows& first,
                                                const Rows& second, const Budget& budget) {
  const IntegerMatrix equations = overlap_equations(coordinates, first, second);
  GlpkProblem problem;
  if (!load_distance_program(problem, equations)) return std::nullopt;
  glp_scale_prob(problem.handle(), GLP_SF_EQ | GLP_SF_2N);
  for (const bool exact : {false, true}) {
    int status = 0;
    if (!optimise(problem, exact, status, budget)) break;
    if (status != 0) {
      glp_std_basis(problem.handle());
    } else if (auto answer = evidence_of_basis(problem.handle(), equations, coordinates, first,
                                               second, budget)) {
      return answer;
    }
  }
  return std::nullopt;
}

}  // namespace

// GLPK keeps its hooks and all problems in one environment a thread, which can only be freed whole.
// On a new thread, that touches no problem of the program that calls this library.
std::optional<ExactAnswer> solve_from_glpk_basis(const Coordinates& coordinates, const Rows& first,
                                                 const Rows& second, const Budget& budget) {
  const auto solve = [&] { return solve_on_this_thread(coordinates, first, second, budget); };
  return std::async(std::launch::async, solve).get();
}

}  // namespace hullproof
