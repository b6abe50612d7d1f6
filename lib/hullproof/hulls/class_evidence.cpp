#include "hullproof/hulls/class_evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/hulls/sparse/sparse_search.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

Rows opposing_rows(const Points& points, const Question& question) {
  return question.second ? points.rows_of(*question.second) : points.rows_outside(question.first);
}

Evidence sparse_evidence(const Points& points, const Question& question, bool keep_zeros,
                         const Budget& budget) {
  Evidence found{{question, Undecided{}, {}}};
  try {
    budget.poll();
    Selection own(points.coordinates(), points.rows_of(question.first),
                  opposing_rows(points, question));
    found.separation = decide_sparse(own, budget);
    if (auto* overlap = std::get_if<Overlap>(&found.separation)) own.restore(*overlap);
    if (auto* plane = std::get_if<Hyperplane>(&found.separation)) {
      found.columns = std::move(own.columns);
      if (!keep_zeros) drop_zeros(plane->weights, found.columns.value());
    }
  } catch (...) {
    // The finding stays undecided.
    rethrow_unless_cut_short();
  }
  return found;
}

void add_sparse_margin(const Points& points, Evidence& found, const Budget& budget) {
  if (!found.separable()) return;
  const Selection own(points.coordinates(), points.rows_of(found.question.first),
                      opposing_rows(points, found.question));
  Margin& measured = found.margin.emplace(
      margin(own.points, own.first, own.second, std::get<Hyperplane>(found.separation), budget));
  own.restore(measured.first.rows);
  own.restore(measured.second.rows);
}

/// Moves the threshold towards the first class, past as many of the open classes as lie clear of
/// it. Takes their questions out of `open`, and returns them.
Rows share_hyperplane(const Points& points, const std::vector<Question>& questions, Rows& open,
                      Evidence& found) {
  const Coordinates& coordinates = points.coordinates();
  Hyperplane& plane = std::get<Hyperplane>(found.separation);
  const auto range = [&](std::optional<std::uint32_t> label) {
    return extent(coordinates, points.rows_of(label.value()), plane.weights);
  };
  const Integer above = range(found.question.first).lowest;
  Integer below = range(found.question.second).highest;
  Rows served;
  std::erase_if(open, [&](std::uint32_t k) {
    const Integer highest = range(questions[k].second).highest;
    if (highest >= above) return false;
    if (highest > below) below = highest;
    served.push_back(k);
    found.others.push_back(questions[k].second.value());
    return true;
  });
  plane = hyperplane_within(coordinates, std::move(plane.weights), below, above);
  return served;
}

/// Answers the open questions, which are of one class against other single ones. `places` gets the
/// position of each one's evidence in the result.
std::vector<Evidence> against_many(const Points& points, const Cloud& cloud,
                                   const std::vector<Question>& questions, Rows open, Rows& places,
                                   const Budget& budget) {
  std::vector<Evidence> all;
  std::ranges::reverse(open);
  // A search costs as much as some tens of tests of a class, so a hyperplane that serves fewer than
  // one class in thirty has not paid for them.
  for (int misses = 0; !open.empty();) {
    const Question& question = questions[open.back()];
    places[open.back()] = all.size();
    open.pop_back();
    Evidence& found = all.emplace_back(Evidence{{question, Undecided{}, {}}});
    if (budget.exhausted()) continue;
    try {
      found.separation = decide(
          {cloud, points.rows_of(question.first), points.rows_of(question.second.value())}, budget);
    } catch (...) {
      // The finding stays undecided.
      rethrow_unless_cut_short();
    }
    if (!found.separable() || misses == 4) continue;
    const Rows served = share_hyperplane(points, questions, open, found);
    std::ranges::sort(found.others);
    for (const std::uint32_t k : served) places[k] = all.size() - 1;
    misses = 30 * served.size() < open.size() ? misses + 1 : 0;
  }
  return all;
}

void answer_with_shared_planes(const Points& points, ClassEvidence& found, const Budget& budget) {
  std::vector<Rows> by_class(points.classes());
  for (std::uint32_t k = 0; k < found.questions.size(); ++k)
    by_class[found.questions[k].first].push_back(k);
  const Cloud cloud(points.coordinates());
  std::vector<std::vector<Evidence>> groups(by_class.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(groups.size(), [&](std::size_t label) {
    groups[label] =
        against_many(points, cloud, found.questions, by_class[label], found.places, budget);
    budget.progress(fmt::format("separating: {} of {} classes", ++done, groups.size()));
  });
  for (std::size_t label = 0; label < groups.size(); ++label) {
    for (const std::uint32_t k : by_class[label]) found.places[k] += found.evidence.size();
    std::ranges::move(std::exchange(groups[label], {}), std::back_inserter(found.evidence));
  }
}

void answer_sparse(const Points& points, ClassEvidence& found, bool margins, const Budget& budget) {
  found.evidence.resize(found.questions.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(found.evidence.size(), [&](std::size_t k) {
    found.evidence[k] = sparse_evidence(points, found.questions[k], margins, budget);
    budget.progress(fmt::format("separating: {} of {}", ++done, found.evidence.size()));
  });
  if (!margins) return;
  parallel_for(found.evidence.size(),
               [&](std::size_t k) { add_sparse_margin(points, found.evidence[k], budget); });
}

}  // namespace

ClassEvidence weigh_classes(const Points& points, std::vector<Question> questions,
                            Measures measures, const Budget& budget) {
  // The pairs of a hundred classes. Fewer are best read with a hyperplane each.
  constexpr std::size_t most_unshared = 4950;
  ClassEvidence found{std::move(questions), {}, {}};
  found.places = run_of_rows(found.questions.size());
  const bool of_pairs = std::ranges::all_of(
      found.questions, [](const Question& question) { return question.second.has_value(); });
  if (points.coordinates().pattern() != nullptr) {
    answer_sparse(points, found, measures.margins, budget);
  } else if (of_pairs && found.questions.size() > most_unshared && !measures.margins) {
    answer_with_shared_planes(points, found, budget);
  } else {
    for (Finding& finding : separate_classes(points, found.questions, measures.margins, budget))
      found.evidence.push_back({std::move(finding)});
  }
  if (!measures.errors) return found;
  std::vector<const Finding*> findings;
  for (const Evidence& own : found.evidence) findings.push_back(&own);
  std::vector<std::optional<ErrorBounds>> bounds = bound_errors(points, findings, budget);
  for (std::size_t k = 0; k < bounds.size(); ++k) found.evidence[k].errors = std::move(bounds[k]);
  return found;
}

std::vector<std::optional<ErrorBounds>> bound_errors(const Points& points,
                                                     const std::vector<const Finding*>& findings,
                                                     const Budget& budget) {
  std::vector<std::optional<ErrorBounds>> bounds(findings.size());
  const std::size_t count = std::ranges::count_if(findings, &Finding::overlapping);
  std::atomic<std::size_t> started = 0;
  parallel_for(findings.size(), [&](std::size_t k) {
    const auto* overlap = std::get_if<Overlap>(&findings[k]->separation);
    if (overlap == nullptr) return;
    const std::size_t left = count - started++;
    budget.progress(fmt::format("errors: {} of {}", count - left + 1, count));
    // Under a time limit, each pair gets its share of what is left.
    const Budget own = budget.share(std::min(1.0, static_cast<double>(thread_limit()) / left));
    const Question& question = findings[k]->question;
    bounds[k] = bound_errors(points.coordinates(), points.rows_of(question.first),
                             opposing_rows(points, question), *overlap, own);
  });
  return bounds;
}

}  // namespace hullproof
