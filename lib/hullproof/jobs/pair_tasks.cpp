#include <algorithm>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/jobs/tasks.hpp"

namespace hullproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Question, first, second)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measures, margins, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hyperplane, weights, bias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Combination, rows, weights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Overlap, first, second)
inline void to_json(Json& /*value*/, const Undecided& /*nothing*/) {}
inline void from_json(const Json& /*value*/, Undecided& /*nothing*/) {}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Margin, lower, upper, normal, first, second)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ErrorBounds, hyperplane, columns, wrong, conflicts, shares,
                                   stopped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Evidence, question, separation, margin, others, columns, errors)

namespace {

/// The classes that some questions are about, and their rows, both in increasing order.
class Excerpt {
 public:
  Excerpt(const Points& points, std::span<const Question> questions) : questions_(questions) {
    std::vector<bool> kept(points.classes(), !questions[0].second);
    for (const auto& [first, second] : questions) kept[first] = kept[second.value_or(first)] = true;
    for (std::uint32_t label = 0; label < points.classes(); ++label) {
      if (kept[label]) classes_.push_back(label);
    }
    for (std::uint32_t row = 0; row < points.size(); ++row) {
      if (kept[points.labels()[row]]) rows_.push_back(row);
    }
  }

  Json task(const Points& points) const {
    std::vector<std::string> names;
    names.reserve(classes_.size());
    for (const std::uint32_t label : classes_) names.push_back(points.class_names()[label]);
    Json task = Certificate(points.only(names)).document();
    for (Question question : questions_) {
      question.first = place_of(question.first);
      if (question.second) question.second = place_of(*question.second);
      task["questions"].push_back(question);
    }
    return task;
  }

  /// Appends the answer, in the numbering of all the points.
  void add(const Json& answer, ClassEvidence& found) const {
    if (answer.is_null()) {
      for (const Question& question : questions_) {
        found.places.push_back(found.evidence.size());
        found.evidence.push_back({{question, Undecided{}, {}}});
      }
      return;
    }
    for (const std::uint32_t place : answer.at("places").get<Rows>())
      found.places.push_back(found.evidence.size() + place);
    for (const Json& own : answer.at("evidence"))
      restore(found.evidence.emplace_back(own.get<Evidence>()));
  }

 private:
  std::uint32_t place_of(std::uint32_t label) const {
    return std::ranges::lower_bound(classes_, label) - classes_.begin();
  }

  void restore(Rows& rows) const {
    for (std::uint32_t& row : rows) row = rows_.at(row);
  }
  void restore(Combination& first, Combination& second) const {
    restore(first.rows);
    restore(second.rows);
  }
  void restore(Evidence& found) const {
    found.question.first = classes_.at(found.question.first);
    if (found.question.second) found.question.second = classes_.at(*found.question.second);
    for (std::uint32_t& label : found.others) label = classes_.at(label);
    if (auto* overlap = std::get_if<Overlap>(&found.separation))
      restore(overlap->first, overlap->second);
    if (found.margin) restore(found.margin->first, found.margin->second);
    if (!found.errors) return;
    restore(found.errors->wrong);
    for (Overlap& conflict : found.errors.value().conflicts)
      restore(conflict.first, conflict.second);
  }

  std::span<const Question> questions_;
  Rows classes_;
  Rows rows_;
};

}  // namespace

ClassEvidence weigh_classes(const Cluster& cluster, const Points& points,
                            std::vector<Question> questions, Measures measures,
                            const Budget& budget) {
  ClassEvidence found{std::move(questions), {}, {}};
  const std::span<const Question> all = found.questions;
  const std::size_t count = std::min(cluster.tasks, all.size());
  std::vector<Excerpt> excerpts;
  std::vector<Json> tasks;
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = k * all.size() / count;
    excerpts.emplace_back(points, all.subspan(first, (k + 1) * all.size() / count - first));
    tasks.push_back(excerpts.back().task(points));
    tasks.back()["measures"] = measures;
  }
  const std::vector<Json> answers = dispatch(cluster, TaskKind::pairs, std::move(tasks), budget);
  for (std::size_t k = 0; k < count; ++k) excerpts[k].add(answers[k], found);
  return found;
}

Json answer_pairs(const Json& task, const Budget& budget) {
  const ClassEvidence found = weigh_classes(decode_points(Certificate(task)),
                                            task.at("questions").get<std::vector<Question>>(),
                                            task.at("measures").get<Measures>(), budget);
  return {{"evidence", found.evidence}, {"places", found.places}};
}

}  // namespace hullproof
