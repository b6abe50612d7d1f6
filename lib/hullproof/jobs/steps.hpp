#pragma once

#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/io/networks/class_outputs.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct ChosenClasses {
  /// Of all the points, before the choice.
  Counts counts;
  Points points;
  /// As from classes_named.
  std::vector<std::string> names;
};

/// The steps that jobs have in common, in their order. It gathers the notices on the way.
/// A job starts as Stage::all_or_nothing, and stays so unless it calls `search`.
class Steps {
 public:
  explicit Steps(const Control& control);

  /// `adapt` gives the network that the certificate is to hold, if that depends on the question.
  SharedNetwork network(const NetworkSource& source,
                        const std::function<SharedNetwork(SharedNetwork)>& adapt = {});
  /// The same for a job that needs a chain of dense layers.
  SharedNetwork chain(const NetworkSource& source);
  /// Labelled points of two or more classes.
  Points points(const DataSource& source);
  /// Points for the network.
  Inputs inputs(const DataSource& source, const StoredGraph& stored);
  /// For a job that asks only for outputs: the points as the network's file clips them.
  Inputs clipped(Inputs inputs, const StoredGraph& stored);
  /// The network with its file's clipping, unless that changes no input of the box, or no point.
  /// Without a box, any input may occur.
  SharedNetwork within(SharedNetwork stored, const std::optional<Box>& box);
  SharedNetwork at(SharedNetwork stored, const Points& points);
  /// The outputs of the points' classes, by `names` or else by the network's own. Throws
  /// InputError.
  static ClassOutputs match(const StoredGraph& stored, const std::vector<std::string>& names,
                            const Points& points, const std::string& source);
  /// The same for a job that can do without, and only says why there are none.
  std::optional<ClassOutputs> match_if_possible(const StoredGraph& stored,
                                                const std::vector<std::string>& names,
                                                const Inputs& inputs, const std::string& source);
  /// If the certificate's graph has doubts, bounds their effect at inputs of at most this
  /// magnitude, and says so.
  Rational note_drift(Certificate& certificate, const Graph& graph, const Rational& size);
  /// Keeps the points of the named classes; all, if none is named, or with `keep_all`.
  ChosenClasses choose(Points points, const std::vector<std::string>& names, bool keep_all = false);
  /// The source's options, with its remarks and notices coming here.
  ReadOptions reading(const DataSource& source);

  /// The budget of a search that keeps what it has proved. It ends early by the seconds that are
  /// planned for checking and writing, but has at least half of the time that is left.
  Budget search(double seconds_to_finish = 0);
  /// Records how the files were read, and has the checker verify the certificate, if it has claims.
  /// Throws Rejected.
  Certified certified(Certificate certificate, std::vector<Expectation> expectations = {},
                      const std::optional<LeanProperty>& property = {});
  /// The statements of the checker in Lean, or nothing unless the job is to use it. A job that has
  /// nothing to give when it is stopped does not wait for it. Throws Rejected.
  std::optional<std::vector<std::string>> proved_in_lean(const Certificate& certificate,
                                                         const LeanRequest& request = {}) const;

  void warn(const std::string& message) const;
  std::vector<std::string> notices;
  ReadingRecord record;

 private:
  void enter(Stage stage);

  const Control& control_;
  Stage stage_ = Stage::all_or_nothing;
};

/// The points of a source that is no file. Of the options only `divide` applies.
Inputs in_memory(const DataSource& source, ReadOptions options);
/// Throws InputError, which starts with the name of the inputs' source.
void require_labels(const Inputs& inputs, const std::string& name);
/// Whether values[own] is above all the others.
bool is_one_largest(const IntegerVector& values, std::size_t own);

/// A certificate about the points and the network's real function, as it is folded.
Certificate certificate_about(const StoredGraph& stored, const Points& points);
/// The same with the file's own steps, as a claim about float runs needs them.
Certificate certificate_about_runs(const StoredGraph& stored, const Points& points);

/// An estimate of the time to encode, check and write a certificate in which each of the points
/// meets this many hyperplanes.
double seconds_to_finish(const Points& points, double hyperplanes);

/// The same for one in which each point takes this many products of a network.
double seconds_to_evaluate(const Points& points, std::size_t products);
/// The same for a DCHD whose size is not known yet, and perhaps for the cascade on it.
double seconds_to_finish_parts(const Points& points, bool with_cascade);
/// The same for an orthogonal cascade.
double seconds_to_finish_orthogonal(const Points& points);

/// Says that these classes are left out.
std::string omission_notice(const std::vector<std::string>& classes);
/// The classes' own spellings of names that a user typed. Throws InputError for an unknown one.
std::vector<std::string> classes_named(const Points& points, std::vector<std::string> names);

/// Why an answer is undecided, if more time would help.
constexpr const char* stopped_early = "it was stopped before the answer was whole";
/// For a job that is asked for nothing but a whole answer.
Expectation completion(const std::string& job, bool complete);
/// The same for pairs of classes, which among enclosures can stay undecided with time to spare.
Expectation completion_of_pairs(const std::string& job, bool complete, bool is_enclosed,
                                const Budget& budget);
bool all_decided(const std::vector<Finding>& findings);
/// False for separable classes whose margin is missing, or only enclosed.
bool has_exact_margin(const Finding& finding);

}  // namespace hullproof
