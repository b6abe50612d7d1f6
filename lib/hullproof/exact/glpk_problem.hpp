#pragma once

#include <glpk.h>

#include <functional>
#include <vector>

namespace hullproof {

/// Owns one GLPK problem, and with it the calling thread's GLPK environment: the thread must have
/// no other. GLPK only ever proposes here; nothing it returns is taken as a verdict.
class GlpkProblem {
 public:
  struct Entry {
    int index;
    double value;
  };

  GlpkProblem();
  GlpkProblem(const GlpkProblem&) = delete;
  GlpkProblem& operator=(const GlpkProblem&) = delete;
  ~GlpkProblem();

  glp_prob* handle() { return problem_; }
  /// Both return the new index, from 1. `bounds` is GLP_FX, GLP_LO or GLP_UP.
  int add_row(int bounds, double limit, const std::vector<Entry>& entries = {});
  int add_nonnegative_column(double cost, const std::vector<Entry>& entries = {});

  /// Runs a solver, whose own frames must need no destructors. False if GLPK met an internal
  /// error, on which it would otherwise abort the process; the problem is then unusable.
  bool guarded(const std::function<void()>& solver);

 private:
  glp_prob* problem_;
};

}  // namespace hullproof
