#include "hullproof/hulls/class_questions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {

std::vector<Question> every_pair(const Points& points) {
  // Two million pairs, and a claim for each. More classes are nearly always a wrong label column.
  constexpr std::size_t most_classes = 2000;
  points.require_two_classes();
  if (points.classes() > most_classes) {
    throw InputError(
        fmt::format("there are {} classes, and the limit for all pairs is {}; is the "
                    "label column right?",
                    points.classes(), most_classes));
  }
  std::vector<Question> questions;
  for (std::uint32_t first = 0; first < points.classes(); ++first) {
    for (std::uint32_t second = first + 1; second < points.classes(); ++second) {
      questions.push_back({first, second});
    }
  }
  return questions;
}

std::vector<Question> each_against_the_rest(const Points& points) {
  points.require_two_classes();
  std::vector<Question> questions;
  for (std::uint32_t label = 0; label < points.classes(); ++label) {
    questions.push_back({label, std::nullopt});
  }
  return questions;
}

std::vector<Question> questions_about(const Points& points, const std::vector<std::string>& names,
                                      bool one_vs_rest) {
  if (names.empty()) return one_vs_rest ? each_against_the_rest(points) : every_pair(points);
  if (names.size() == 1 && !one_vs_rest) {
    throw InputError("a pair needs two classes, as in " + option("classes", "A,B") +
                     "; or else ask " + flag("one-vs-rest"));
  }
  points.require_two_classes();
  std::vector<Question> questions;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(names, names[i]) > 1)
      throw InputError(option("classes") + " names a class twice");
    const std::uint32_t first = points.class_index(names[i]);
    if (one_vs_rest) questions.push_back({first, std::nullopt});
    for (std::size_t j = i + 1; j < names.size() && !one_vs_rest; ++j) {
      questions.push_back({first, points.class_index(names[j])});
    }
  }
  return questions;
}

std::vector<Finding> undecided_findings(const std::vector<Question>& questions) {
  std::vector<Finding> findings;
  findings.reserve(questions.size());
  for (const Question& question : questions) findings.push_back({question, Undecided{}, {}});
  return findings;
}

std::vector<Finding> separate_classes(const Points& points, const std::vector<Question>& questions,
                                      bool with_margins, const Budget& budget) {
  const Cloud cloud(points.coordinates());
  std::vector<Finding> findings = undecided_findings(questions);
  const auto for_each_finding = [&](const char* what, const auto& work) {
    std::atomic<std::size_t> done = 0;
    parallel_for(findings.size(), [&](std::size_t k) {
      const Question& question = questions[k];
      const Rows rest = question.second ? Rows() : points.rows_outside(question.first);
      try {
        work(findings[k], Sides{cloud, points.rows_of(question.first),
                                question.second ? points.rows_of(*question.second) : rest});
        budget.progress(fmt::format("{}: {} of {}", what, ++done, findings.size()));
      } catch (...) {
        // The finding stays undecided.
        rethrow_unless_cut_short();
      }
    });
  };
  for_each_finding("separating", [&](Finding& finding, const Sides& sides) {
    finding.separation = decide(sides, budget);
  });
  if (!with_margins) return findings;
  for_each_finding("margins", [&](Finding& finding, const Sides& sides) {
    if (!finding.separable()) return;
    finding.margin = margin(sides, std::get<Hyperplane>(finding.separation), budget);
  });
  return findings;
}

}  // namespace hullproof
