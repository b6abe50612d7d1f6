// Each job as a routine that takes a list of options, and returns the job's answer.
#include <R_ext/Rdynload.h>

#include <array>
#include <cpp11/declarations.hpp>
#include <nlohmann/json.hpp>

#include "headers/answer.hpp"
#include "headers/points.hpp"
#include "headers/running.hpp"
#include "hullproof/answers/answers.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/truth_spelling.hpp"

namespace hullproof::r {
namespace {

DataSource data_of(const cpp11::list& options) {
  return {Inputs{points_of(options["points"]), true}};
}

void fill(const cpp11::list& options, LogisticJob& job) {
  job.data = data_of(options);
  // R's model matrix has its own column for that.
  job.intercept = false;
}

void fill(const cpp11::list& options, SeparateJob& job) {
  job.data = data_of(options);
  read(options, "one_vs_rest", job.one_vs_rest);
  read(options, "margin", job.margin);
  read(options, "errors", job.errors);
}

void fill(const cpp11::list& options, ProveJob& job) {
  job.data = data_of(options);
  read(options, "theorem", job.options.theorem);
  read(options, "effort", job.options.effort);
  read(options, "orthogonal", job.orthogonal);
  read(options, "hulls", job.hulls);
  read(options, "wide", job.wide);
}

void fill(const cpp11::list& options, CheckJob& job) {
  read(options, "certificates", job.certificates);
  if (options["data"] == R_NilValue) return;
  ReadOptions& own =
      job.data.emplace(DataSource{cpp11::as_cpp<std::string>(options["data"])}).reading;
  read(options, "label", own.label);
  read(options, "ignore", own.ignore);
  read(options, "categorical", own.categorical);
  read(options, "drop_incomplete", own.drop_incomplete);
  read(options, "weights", own.weights);
  read(options, "successes", own.successes);
  read(options, "failures", own.failures);
  read(options, "header", own.header);
  read(options, "comments", own.comments);
  read(options, "decimal", own.decimal);
  if (options["as"] != R_NilValue)
    own.as = precision_named(cpp11::as_cpp<std::string>(options["as"]));
}

/// Null if nothing was proved.
Document certificate_text(const Certified& result) {
  if (result.statements.empty()) return {};
  std::string text;
  result.certificate.write([&](std::string_view piece) { text += piece; });
  return text;
}

template <class Job>
cpp11::sexp answer_to(const cpp11::list& options) {
  auto job = Job();
  fill(options, job);
  std::optional<decltype(run_job(job))> found;
  const std::vector<std::string> remarks =
      run(options, [&](const Control& control) { found.emplace(run_job(job, control)); });
  const auto& result = found.value();
  return to_r(answer_of(job, result) | Fields{{"remarks", remarks},
                                              {"statements", result.statements},
                                              {"certificate", certificate_text(result)}});
}

template <class Job>
SEXP routine(SEXP options) {
  BEGIN_CPP11
  return answer_to<Job>(options);
  END_CPP11
}

template <class Job>
R_CallMethodDef named(const char* name) {
  // R keeps every routine under one type; a cast by way of void (*)() says that this is meant.
  return {name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(routine<Job>)), 1};
}

}  // namespace
}  // namespace hullproof::r

// NOLINTNEXTLINE(readability-identifier-naming): R looks for this name.
extern "C" void R_init_hullproof(DllInfo* library) {
  using namespace hullproof;
  spell_options_as_keywords();
  spell_truths_in_capitals();
  const std::array routines = {r::named<LogisticJob>("logistic"), r::named<SeparateJob>("separate"),
                               r::named<ProveJob>("prove"), r::named<CheckJob>("check"),
                               R_CallMethodDef{}};
  R_registerRoutines(library, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
}
