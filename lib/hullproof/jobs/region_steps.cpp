#include "hullproof/jobs/region_steps.hpp"

#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/model/balancing.hpp"

namespace hullproof {

RegionSearch search_for(const StoredGraph& stored, std::optional<Precision> precision) {
  return RegionSearch(
      precision ? float_program(stored, *precision) : balanced(stored.folded().graph), precision);
}

double seconds_to_check_regions(const Budget& budget) {
  return budget.deadline ? budget.seconds_left() / 4 : 0;
}

Caution more_cautious(Caution caution) {
  if (caution == Caution::exact) throw;
  return caution == Caution::usual ? Caution::ample : Caution::exact;
}

Certified certified_with_caution(const std::function<Certified(Caution)>& attempt) {
  for (Caution caution = Caution::usual;;) {
    try {
      return attempt(caution);
    } catch (const Rejected&) {
      caution = more_cautious(caution);
    }
  }
}

FloatRuns runs_to_cover(const StoredGraph& stored, std::optional<Precision> asked, bool scores,
                        Steps& steps) {
  FloatRuns runs = float_runs(stored, asked, scores);
  if (runs.covered && runs.covered != asked) {
    steps.notices.emplace_back(
        "the file computes in float32, so its runs are the ones to cover; they include those in "
        "float64");
  }
  return runs;
}

std::string within_rounding_words(const StoredGraph& stored, std::optional<Precision> precision) {
  return precision
             ? "by less than the bound on a float run's errors, and no run was found that breaks it"
         : stored.graph().has_doubts() && !stored.graph().is_enclosed()
             ? "or fails by less than the irrational weights are enclosed"
             : "or fails by less than the search can resolve";
}

void give_file_outputs(const StoredGraph& stored, Witness& witness) {
  if (stored.gives != FileOutput::scores) witness.scores = witness.output;
  witness.output = file_outputs(stored, witness.output);
}

Expectation expectation_of_verdict(const std::string& job, std::optional<bool> holds,
                                   std::optional<bool> expected, const std::string& cause) {
  const std::string name = !expected   ? job
                           : *expected ? "the property holds"
                                       : "the property is violated";
  if (!holds) return {name, Outcome::undecided, cause};
  return {name, expected && expected != holds ? Outcome::failed : Outcome::met,
          *holds ? "it holds" : "it is violated"};
}

}  // namespace hullproof
