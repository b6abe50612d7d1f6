#include "hullproof/exact/glpk_problem.hpp"

#include <csetjmp>

namespace hullproof {
namespace {

template <class Setter>
void set_entries(Setter setter, glp_prob* problem, int index,
                 const std::vector<GlpkProblem::Entry>& entries) {
  // GLPK's arrays start at 1.
  std::vector<int> indices = {0};
  std::vector<double> values = {0};
  for (const GlpkProblem::Entry& entry : entries) {
    indices.push_back(entry.index);
    values.push_back(entry.value);
  }
  setter(problem, index, static_cast<int>(entries.size()), indices.data(), values.data());
}

}  // namespace

GlpkProblem::GlpkProblem() : problem_(glp_create_prob()) {
  glp_term_hook([](void*, const char*) { return 1; }, nullptr);
}

GlpkProblem::~GlpkProblem() { glp_free_env(); }

int GlpkProblem::add_row(int bounds, double limit, const std::vector<Entry>& entries) {
  const int row = glp_add_rows(problem_, 1);
  glp_set_row_bnds(problem_, row, bounds, limit, limit);
  set_entries(glp_set_mat_row, problem_, row, entries);
  return row;
}

int GlpkProblem::add_nonnegative_column(double cost, const std::vector<Entry>& entries) {
  const int column = glp_add_cols(problem_, 1);
  glp_set_col_bnds(problem_, column, GLP_LO, 0, 0);
  glp_set_obj_coef(problem_, column, cost);
  set_entries(glp_set_mat_col, problem_, column, entries);
  return column;
}

bool GlpkProblem::guarded(const std::function<void()>& solver) {
  std::jmp_buf escape;
  if (setjmp(escape) != 0) return false;
  glp_error_hook([](void* target) { std::longjmp(*static_cast<std::jmp_buf*>(target), 1); },
                 &escape);
  solver();
  glp_error_hook(nullptr, nullptr);
  return true;
}

}  // namespace hullproof
