// Separability of the classes of labelled points.
#pragma once

#include <optional>

#include "hullproof/hulls/margin/margin.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

struct Question {
  std::uint32_t first = 0;
  /// Without it, all the other classes.
  std::optional<std::uint32_t> second;
};

std::vector<Question> every_pair(const Points& points);
std::vector<Question> each_against_the_rest(const Points& points);
/// Every pair of the named classes in their order, or each of them against the rest. No names mean
/// all classes. Throws InputError.
std::vector<Question> questions_about(const Points& points, const std::vector<std::string>& names,
                                      bool one_vs_rest);

struct Finding {
  Question question;
  Separation separation = Undecided{};
  /// Only where asked for, and the classes are separable.
  std::optional<Margin> margin;

  bool separable() const { return std::holds_alternative<Hyperplane>(separation); }
  bool overlapping() const { return std::holds_alternative<Overlap>(separation); }
  /// "separable", "overlapping" or "undecided".
  const char* verdict() const {
    return separable() ? "separable" : overlapping() ? "overlapping" : "undecided";
  }
};

std::vector<Finding> undecided_findings(const std::vector<Question>& questions);

/// Answers the questions in parallel. Those that the budget does not reach stay undecided.
std::vector<Finding> separate_classes(const Points& points, const std::vector<Question>& questions,
                                      bool with_margins, const Budget& budget = {});

}  // namespace hullproof
