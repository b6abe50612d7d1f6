#pragma once

#include <vector>

#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Other processes or machines, which do parts of a job's search. The job merges what they find
/// into one certificate and checks it itself, so they are trusted no more than any search.
struct Cluster {
  using Answers = std::vector<std::optional<std::string>>;

  /// Has each task's bytes run as a TaskJob somewhere, and returns the answers in the same order.
  /// It returns early once the budget is exhausted. The job itself does a task that has no answer.
  std::function<Answers(const std::vector<std::string>& tasks, const Budget& budget)> run;
  /// The most tasks in one call of `run`.
  std::size_t tasks = 16;
};

}  // namespace hullproof
