#include "evidence_text.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_extremes(const Document& answer, bool of_scores, Text& text) {
  constexpr std::size_t most = 20;
  text.counts(answer);
  const Document outputs = answer["outputs"];
  const auto cells = [](const Document& own) {
    return TextRow{open_range_text(own["least"]), open_range_text(own["greatest"])};
  };
  if (outputs.size() == 1)
    add_region_table(
        answer, {"least", "greatest"},
        [&](const Document& own) { return cells(own["outputs"][0]); }, text);
  const std::size_t regions = answer["regions"].count();
  text.line("on {}, {}in real arithmetic:",
            regions == 1 ? "the region" : fmt::format("the {} regions together", regions),
            scores_prefix(answer, of_scores));
  std::vector<TextRow> rows = {{"output", "least", "greatest"}};
  for (std::size_t k = 0; k < std::min(outputs.size(), most); ++k) {
    TextRow& row = rows.emplace_back(cells(outputs[k]));
    row.insert(row.begin(), text.output(k));
  }
  text.table(rows);
  if (outputs.size() > most) text.line("and {} more; --json lists all", outputs.size() - most);
  describe_outcome(false, text);
}

struct RangeCommand {
  RangeJob job;
  RegionOptions region;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    region.declare(command);
    command.number("--gap G", job.gap,
                   "How far apart the bounds on an extreme may stay, as a share of the output's "
                   "spread (default: 0.01)");
    declare_scores(command, job.scores);
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    job.region = region.source();
    return run.conclude(job, [&](const Document& answer, Text& text) {
      describe_extremes(answer, job.scores, text);
    });
  }
};

const Registration range_command(
    "range", "Enclose the least and the greatest value of each output on a region",
    declare<RangeCommand>);

}  // namespace
}  // namespace hullproof::cli
