// What all jobs share. A job is one command as one function, `run_job`: it reads its inputs,
// searches, and has the checker verify the certificate before it returns. It prints nothing and
// writes no file. It throws InputError, and OutOfTime if it is stopped with nothing to give.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hullproof/certificate/lean_checker.hpp"
#include "hullproof/io/networks/stored_graph.hpp"
#include "hullproof/io/points/points_file.hpp"
#include "hullproof/run/cluster.hpp"

namespace hullproof {

/// The path of a file of points, or the points themselves, to which only `divide` applies.
struct DataSource {
  std::variant<std::string, Inputs> origin;
  ReadOptions reading = {};

  /// For messages.
  std::string name() const;
};

using SharedNetwork = std::shared_ptr<const StoredGraph>;
/// The path of a network's file, or the network itself.
using NetworkSource = std::variant<std::string, SharedNetwork>;

/// What a job would give if it were stopped now.
enum class Stage {
  /// Nothing, so its caller need not wait for it.
  all_or_nothing,
  /// What it has proved so far.
  searching,
  /// The same, once the checker is done; that is not cut short.
  checking,
};

/// How a caller follows and stops a job.
struct Control {
  Budget budget = {};
  /// Receives each remark on an input as soon as it is read.
  Warn warn = {};
  std::function<void(Stage)> on_stage = {};
  /// Takes the pairs of SeparateJob, the points of RobustJob and the subtrees of VerifyJob.
  std::optional<Cluster> cluster = {};
  /// With it, a certificate must pass the checker in Lean too, and the statements are that one's.
  std::optional<LeanChecker> lean = {};

  Checker checker() const { return lean ? Checker::lean : Checker::cpp; }
  /// For a job within this one: it has only the budget and the checker.
  Control inner(Budget own) const { return {.budget = std::move(own), .lean = lean}; }
};

enum class Outcome { met, undecided, failed };

/// From an answer that may not be known.
inline Outcome outcome_of(std::optional<bool> holds) {
  return !holds ? Outcome::undecided : *holds ? Outcome::met : Outcome::failed;
}

inline const char* verdict_name(std::optional<bool> holds) {
  return !holds ? "undecided" : *holds ? "holds" : "violated";
}

/// One thing that a job was asked to confirm or to decide. Its texts are fit to print.
struct Expectation {
  std::string name;
  Outcome outcome;
  std::string detail;
};

/// The part of a result that every job has.
struct Certified {
  Certificate certificate;
  /// What the checker proved from it, in its own words; empty if it has no claims.
  std::vector<std::string> statements;
  /// What a reader of those should know, such as that the points were divided.
  std::vector<std::string> notices;
  std::vector<Expectation> expectations;
  /// Nothing if there was nothing to check.
  std::optional<Checker> checker = {};

  /// The worst of the expectations' outcomes.
  Outcome outcome() const;
};

/// The size of a whole file of points. Without labels there are no classes.
struct Counts {
  explicit Counts(const Points& given, bool labelled = true)
      : points(given.size()),
        dimensions(given.dimensions()),
        classes(labelled ? given.classes() : 0),
        label(given.heading().label) {}
  explicit Counts(const Inputs& given) : Counts(given.points, given.labelled) {}

  std::size_t points;
  std::size_t dimensions;
  std::size_t classes;
  /// The column that was taken as the label, if any.
  std::string label;
};

}  // namespace hullproof
