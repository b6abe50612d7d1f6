#include "hullproof/jobs/distances.hpp"

#include "data_options.hpp"
#include "distance_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct DistancesCommand {
  std::string network;
  DataOptions data;
  std::optional<std::uint64_t> depth;
  bool margin = false;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare(command);
    command.option("--depth N", depth, 1, max_layers,
                   "Apply the first N layers (default: all but a linear read-out)");
    command.flag("--margin", margin, "Also find the margins between the classes' images");
    run.declare(command);
  }

  Exit operator()() {
    const DistancesResult result = run(DistancesJob{network, data.source(), depth, margin});
    Answer answer;
    answer.count(Counts(result.inputs.points));
    answer.fields["depth"] = result.layers;
    describe_distances(result.inputs.points, result.distances, false, answer);
    return run.finish(result, std::move(answer));
  }
};

const Registration distances_command(
    "distances", "Find how much a network's layers shrink and stretch pairs of points",
    declare<DistancesCommand>);

}  // namespace
}  // namespace hullproof::cli
