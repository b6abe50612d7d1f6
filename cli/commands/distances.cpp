#include "cascade_text.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct DistancesCommand {
  DistancesJob job;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    declare_data(command, job.data);
    command.count("--depth N", job.depth, 1, max_layers,
                  "Apply the first N layers (default: all but a linear read-out)");
    command.flag("--margin", job.margin, "Also find the margins between the classes' images");
    run.declare(command);
  }

  Exit operator()() {
    return run.conclude(job, [](const Document& answer, Text& text) {
      text.counts(answer);
      describe_distances(answer, text);
    });
  }
};

const Registration distances_command(
    "distances", "Find how much a network's layers shrink and stretch pairs of points",
    declare<DistancesCommand>);

}  // namespace
}  // namespace hullproof::cli
