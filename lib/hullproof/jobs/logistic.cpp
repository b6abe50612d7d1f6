#include "hullproof/jobs/logistic.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/logistic_claim.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/points/factors.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/regression/near_aliases.hpp"

namespace hullproof {
namespace {

struct ModelTerms {
  Rows terms;
  std::vector<Feature> references;
};

bool level_occurs(const Coordinates& coordinates, std::size_t column) {
  for (std::size_t row = 0; row < coordinates.size(); ++row) {
    if (coordinates.numerator(row, column) != 0) return true;
  }
  return false;
}

/// R's treatment contrasts: a factor has no term for its first level, nor for one that does not
/// occur. Without an intercept, the first factor keeps its first level.
ModelTerms model_terms(const Points& points, bool intercept) {
  const std::vector<Feature>& variables = points.heading().variables;
  // Sparse points may have too many columns even to list.
  if (variables.empty())
    require_few_coefficients(points.dimensions() + (intercept ? 1 : 0), points.classes());
  ModelTerms model;
  if (intercept) model.terms.push_back(0);
  std::optional<std::size_t> factor;
  for (std::uint32_t j = 0; j < points.dimensions(); ++j) {
    if (!variables.empty() && variables[j].level) {
      if (!level_occurs(points.coordinates(), j)) continue;
      const bool is_reference = factor != variables[j].column && (intercept || factor);
      factor = variables[j].column;
      if (is_reference) {
        model.references.push_back(variables[j]);
        continue;
      }
    }
    model.terms.push_back(j + 1);
  }
  return model;
}

std::optional<Feature> variable_of_term(const Heading& heading, std::size_t term) {
  if (term == 0) return std::nullopt;
  return heading.variables.empty() ? Feature{heading.name_of(term - 1), {}, term - 1}
                                   : heading.variables[term - 1];
}

std::string term_name(const Heading& heading, std::size_t term) {
  const std::optional<Feature> variable = variable_of_term(heading, term);
  return variable ? variable->name + variable->level.value_or("") : "(Intercept)";
}

/// The declared classes that occur, and then the others as R orders them.
Rows outcome_order(const Points& points, std::vector<std::string> declared) {
  for (std::string& name : declared) name = composed(name);
  Rows order = level_order(points.class_names());
  std::ranges::stable_sort(order, {}, [&](std::uint32_t label) {
    return std::ranges::find(declared, composed(points.class_names()[label]));
  });
  return order;
}

std::vector<NearlyAliased> nearly_aliased_terms(const Points& points, const Rows& terms,
                                                const Budget& budget) {
  const Heading& heading = points.heading();
  std::vector<NearlyAliased> named;
  for (const auto& [term, of] : find_near_aliases(points, terms, budget)) {
    NearlyAliased& own = named.emplace_back(NearlyAliased{
        term_name(heading, term), {}, variable_of_term(heading, term).value().column});
    for (const std::uint32_t earlier : of) own.aliased_with.push_back(term_name(heading, earlier));
  }
  return named;
}

std::vector<Coefficient> coefficients_of(const Points& points, const Rows& order, const Rows& terms,
                                         const Divergence& found) {
  const Heading& heading = points.heading();
  std::vector<Coefficient> coefficients;
  for (const std::uint32_t label : order) {
    if (label == found.baseline) continue;
    const std::string prefix = points.classes() > 2 ? points.class_names()[label] + ':' : "";
    auto estimate =
        found.estimates.begin() + (label < found.baseline ? label : label - 1) * found.terms.size();
    for (const std::uint32_t term : terms) {
      Coefficient& own = coefficients.emplace_back(Coefficient{
          prefix + term_name(heading, term), label, variable_of_term(heading, term), {}});
      if (std::ranges::binary_search(found.terms, term)) {
        own.estimate = *estimate++;
        continue;
      }
      const IntegerVector& alias = *std::ranges::find_if(
          found.aliases, [&](const IntegerVector& each) { return each[term] != 0; });
      for (std::size_t earlier = 0; earlier < term; ++earlier) {
        if (alias[earlier] != 0) own.aliased_with.push_back(term_name(heading, earlier));
      }
    }
  }
  return coefficients;
}

}  // namespace

const char* Coefficient::estimate_word() const {
  return !estimate                              ? "aliased"
         : estimate == Estimate::finite         ? "finite"
         : estimate == Estimate::plus_infinity  ? "+inf"
         : estimate == Estimate::minus_infinity ? "-inf"
                                                : "infinite";
}

ReadOptions logistic_reading(ReadOptions options, bool intercept) {
  options.words_are_categorical = true;
  options.truths_are_categorical = !intercept;
  options.most_levels = max_coefficients;
  return options;
}

LogisticResult run_job(const LogisticJob& job, const Control& control) {
  Steps steps(control);
  DataSource source{job.data.origin, logistic_reading(job.data.reading, job.intercept)};
  // The chosen classes may have fewer levels than the file.
  if (!job.classes.empty()) source.reading.most_levels.reset();
  std::vector<std::string> declared = job.order;
  if (declared.empty())
    source.reading.on_declared_classes = [&](const auto& own) { declared = own; };
  auto [counts, points, classes] = steps.choose(steps.points(source), job.classes);
  const Rows order = outcome_order(points, declared);
  const std::uint32_t baseline =
      job.baseline ? points.class_index(classes_named(points, {*job.baseline})[0]) : order[0];
  ModelTerms model = model_terms(points, job.intercept);
  const Budget budget = steps.search(seconds_to_finish(points, points.classes()));
  const Divergence found = find_divergence(points, model.terms, baseline, budget);
  std::vector<NearlyAliased> nearly_aliased = nearly_aliased_terms(points, found.terms, budget);

  const std::size_t others = points.classes() - 1;
  Rows won(points.size());
  for (const std::uint32_t comparison : found.separated) ++won[comparison / others];
  Rows perfect;
  Rows partial;
  for (std::uint32_t row = 0; row < points.size(); ++row) {
    if (won[row] > 0) (won[row] == others ? perfect : partial).push_back(row);
  }
  const std::string verdict = found.separated.empty()           ? "overlap"
                              : perfect.size() == points.size() ? "complete"
                                                                : "quasi-complete";
  std::vector<Expectation> expectations = {completion(
      "logistic", std::ranges::count(found.estimates, Estimate::undecided_infinity) == 0)};
  if (job.expect_overlap) {
    expectations.push_back({"all estimates are finite", outcome_of(found.separated.empty()),
                            found.separated.empty() ? "" : "the separation is " + verdict});
  }
  Certificate certificate(points);
  certificate.add(logistic_claim(found));
  std::vector<Coefficient> coefficients = coefficients_of(points, order, model.terms, found);
  return {steps.certified(std::move(certificate), std::move(expectations)),
          counts,
          std::move(points),
          baseline,
          verdict,
          std::move(perfect),
          std::move(partial),
          std::move(coefficients),
          std::move(model.references),
          std::move(nearly_aliased)};
}

}  // namespace hullproof
