// The options that say which inputs a command asks about, and the words for them.
#pragma once

#include "hullproof/jobs/region_source.hpp"
#include "options.hpp"
#include "text.hpp"

namespace hullproof::cli {

/// --eps, --norm, --range and --hulls. `said` gets the norm too, if it is given.
void declare_nearness(Command& command, Nearness& near, std::optional<Norm>* said = nullptr);

/// Those, DATA and --box.
struct RegionOptions {
  OptionalData data;
  std::optional<PropertySource> box;
  Nearness near;
  std::optional<Norm> norm;

  void declare(Command& command, const std::string& data_help =
                                     "Points, to ask about the inputs within --eps of each");
  /// Points alone are no region.
  bool is_given() const { return box || near.hulls || !near.eps.empty() || !near.range.empty(); }
  RegionSource source() const { return {box, data.source(), near}; }
};

/// "line 3", a class or "box 2", for an entry of `results`.
std::string region_words(const Document& entry, const Text& text);
/// "the region", or "each of the 150 regions".
std::string regions_words(const Document& answer);
/// A table with a row for each of the first `results`, if there are any.
void add_region_table(const Document& answer, TextRow headings,
                      const std::function<TextRow(const Document&)>& cells, Text& text);
/// The verdict on the job's one expectation, unless that is met and the user has not asked.
void describe_outcome(bool is_expected, Text& text);
/// For `equivalent` and `monotone`. `holding` is what holds, and `refute` words a counterexample.
void describe_verdicts(const Document& answer, const std::string& holding, bool is_expected,
                       const std::function<void(const Document& runs)>& refute, Text& text);

}  // namespace hullproof::cli
