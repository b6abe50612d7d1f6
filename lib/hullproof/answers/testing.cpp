// The answers of the jobs that test conjectures, solvers and verifiers.
#include <algorithm>

#include "hullproof/answers/common.hpp"
#include "hullproof/io/points/table_writer.hpp"

namespace hullproof {
namespace {

/// A few points, in full.
Fields listed_points(const Points& points) {
  const auto label = [&](std::uint32_t k) { return points.class_names()[k]; };
  return details({{"coordinates", rows_of(points.coordinates())},
                  {"labels", each(points.labels(), label)},
                  {"class_names", each(points.class_names())},
                  {"csv", csv_text(points)}});
}

Fields specimen_fields(const Specimen& specimen) {
  const Points& points = specimen.points;
  Fields instance;
  for (std::size_t k = 0; k < points.classes(); ++k) {
    instance[points.class_names()[k]] =
        each(points.rows_of(k), [&](std::uint32_t row) { return points.coordinates().point(row); });
  }
  Fields values;
  std::vector<std::string> names;
  for (const auto& [index, value] : specimen.values) {
    if (!value) continue;
    values[names.emplace_back(quantities()[index].name)] =
        bounds(Fraction{value->lower}, Fraction{value->upper});
  }
  Fields fields = about(Counts(points), points) | listed_points(points) |
                  Fields{{"instance", instance}, {"quantities", values}} |
                  details({{"quantity_names", names}});
  for (std::size_t k = 0; k < specimen.depth; ++k) {
    const Layer& layer = specimen.network.value().layers[k];
    fields[k == 0 ? "layer" : "second_layer"] = each(layer.units, [&layer](const Unit& unit) {
      return Fields{{"weights", dense_weights(unit, layer.inputs)}, {"bias", Fraction{unit.bias}}};
    });
  }
  return fields;
}

const char* trial_word(Outcome outcome) {
  return outcome == Outcome::met ? "right" : outcome == Outcome::failed ? "wrong" : "unanswered";
}

/// The result has an expectation for each of the names.
Fields trial_fields(const Certified& result, const std::vector<std::string>& names) {
  std::vector<Document> instances;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const Expectation& own = result.expectations[k];
    instances.emplace_back(
        Fields{{"name", names[k]}, {"result", trial_word(own.outcome)}, {"reason", own.detail}} |
        details({{"title", own.name}}));
  }
  Fields fields = about(result) | Fields{{"instances", instances}};
  for (const Outcome outcome : {Outcome::met, Outcome::failed, Outcome::undecided}) {
    fields[trial_word(outcome)] =
        std::ranges::count(result.expectations, outcome, &Expectation::outcome);
  }
  return fields;
}

}  // namespace

Fields answer_of(const HuntJob& /*job*/, const HuntResult& result) {
  const Hunt& found = result.found;
  const Fields answer =
      about(result) |
      Fields{{"verdict", found.counterexample ? "counterexample" : "none-found"},
             {"family_size", found.family_size},
             {"exhaustive", found.exhaustive && !found.stopped},
             {"tried", found.tried},
             {"relevant", found.relevant},
             {"open", found.open}} |
      details({{"claim", result.conjecture.claim.text()}, {"is_sampled", !found.exhaustive}});
  return answer | (found.counterexample ? specimen_fields(*found.counterexample) : Fields());
}

Fields answer_of(const SuiteJob& /*job*/, const SuiteResult& result) {
  return about(result.checker) |
         Fields{{"instances", each(result.instances, [](const SolvedInstance& own) {
                   return Fields{{"name", own.name}, {"verdict", own.truth.verdict()}};
                 })}};
}

Fields answer_of(const VerifierSuiteJob& /*job*/, const VerifierSuiteResult& result) {
  return about(result.checker) |
         Fields{{"instances", each(result.instances, [](const VerifierSuiteResult::Entry& own) {
                   return Fields{{"name", own.name}, {"verdict", own.holds ? "unsat" : "sat"}};
                 })}};
}

Fields answer_of(const JudgeJob& /*job*/, const JudgeResult& result) {
  std::vector<std::string> names;
  for (const Trial& trial : result.trials) names.push_back(trial.name);
  Fields answer = trial_fields(result, names);
  if (result.shrunk.empty()) return answer;
  answer["shrunk"] = each(result.shrunk, [](const SolvedInstance& own) {
    return listed_points(own.points) | Fields{{"name", own.name},
                                              {"verdict", own.truth.verdict()},
                                              {"csv", csv_text(own.points)}};
  });
  return answer;
}

Fields answer_of(const VerifierJudgeJob& /*job*/, const VerifierJudgeResult& result) {
  return trial_fields(result, result.names);
}

}  // namespace hullproof
