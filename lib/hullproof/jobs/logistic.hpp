// Does a logistic regression on these points have finite estimates? (docs/logistic.md)
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/regression/logistic.hpp"

namespace hullproof {

struct LogisticJob {
  /// A column of words is a factor.
  DataSource data;
  bool intercept = true;
  /// The class whose score is 0; by default the first of `order`, or else in R's order.
  std::optional<std::string> baseline = {};
  /// The classes to keep; none means all.
  std::vector<std::string> classes = {};
  /// Whether all estimates are expected to be finite.
  bool expect_overlap = false;
  /// The classes in their declared order. A file that declares one needs none here.
  std::vector<std::string> order = {};
};

struct Coefficient {
  /// As R names it: "(Intercept)", "age" or "stageII", and with more than two classes "b:age".
  std::string name;
  /// The class whose odds against the baseline it describes.
  std::uint32_t label;
  /// Nothing for the intercept.
  std::optional<Feature> variable;
  /// Nothing if the term is aliased.
  std::optional<Estimate> estimate;
  /// The earlier terms of which an aliased one is a combination.
  std::vector<std::string> aliased_with = {};

  /// "finite", "+inf", "-inf", "infinite" or "aliased".
  const char* estimate_word() const;
};

/// A term that is a combination of earlier ones to 11 digits, but not exactly.
struct NearlyAliased {
  std::string name;
  std::vector<std::string> aliased_with;
  /// The file's, from 0.
  std::size_t column;
};

struct LogisticResult : Certified {
  Counts counts;
  Points points;
  std::uint32_t baseline;
  /// "complete", "quasi-complete" or "overlap".
  std::string verdict;
  /// The points whose own class has the probability 1 in the limit.
  Rows perfect;
  /// The others for which some class has the probability 0. There are none with two classes.
  Rows partial;
  std::vector<Coefficient> coefficients;
  /// The level of each factor that has no coefficient of its own.
  std::vector<Feature> references;
  /// The model has these terms, which a program in floating point drops.
  std::vector<NearlyAliased> nearly_aliased;
};

/// How the job reads a file. TRUE and FALSE are a factor in R, which differs from 1 and 0 only
/// without an intercept.
ReadOptions logistic_reading(ReadOptions options, bool intercept);

LogisticResult run_job(const LogisticJob& job, const Control& control = {});

}  // namespace hullproof
