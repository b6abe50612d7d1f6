// Does a network keep each point's class at every input near it? See docs/regions.md.
#pragma once

#include "hullproof/io/networks/class_outputs.hpp"
#include "hullproof/jobs/region_source.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

struct RobustJob {
  NetworkSource network;
  DataSource data;
  Rational eps = 0;
  Norm norm = Norm::max;
  std::optional<ValueRange> range = {};
  /// Also encloses the distance to the nearest input of another class, to within a hundredth.
  bool radius = false;
  /// Asks about the hull of each class, and not about each point.
  bool hulls = false;
  std::optional<Precision> precision = {};
  bool expect_robust = false;
  /// Asks about the scores before the file's last Softmax or Sigmoid. That matters for float runs.
  bool scores = false;
  /// The class of each output, in place of the network's own names.
  std::vector<std::string> output_classes = {};
  /// As in ModelReading.
  std::optional<std::size_t> ulps = {};
  /// The path of the certificate of an earlier run, from which this one goes on.
  std::optional<std::string> resume = {};
  /// In place of `eps` and of `range`. Distances then count in units of each column's eps.
  ByColumn<Rational> eps_by_column = {};
  ByColumn<ValueRange> range_by_column = {};
  /// For a regression: each output must stay within this of its value at the point.
  std::optional<Rational> tolerance = {};

  /// Fills the members that say how near an input must be.
  void take(const Nearness& near);
};

/// A tie with another output counts against the point's class.
enum class Robustness { robust, broken, misclassified, undecided };
const char* name_of(Robustness verdict);

struct RobustFinding {
  /// One point, or a whole class.
  Rows rows;
  Robustness verdict = Robustness::undecided;
  /// The class is kept at every input within this distance.
  std::optional<Rational> safe_within = {};
  /// The nearest input known at which it is not, and a bound on its distance. Its `hull_weights`
  /// are those of `rows`.
  std::optional<Witness> counterexample = {};
  std::optional<Rational> broken_within = {};
  /// If it is undecided: how far its proof has come, which nothing has checked.
  double share_proved = 0;
};

struct RobustResult : Certified {
  SharedNetwork network;
  Points points;
  std::vector<RobustFinding> findings;
  ClassOutputs matching = {};
  /// The float runs that the proofs cover.
  std::optional<Precision> precision = {};
  bool labelled = true;

  std::size_t count(Robustness verdict) const;
  /// Bounds on the share that is robust. The undecided ones lie between them.
  std::pair<Rational, Rational> certified_accuracy() const;
};

RobustResult run_job(const RobustJob& job, const Control& control = {});

}  // namespace hullproof
