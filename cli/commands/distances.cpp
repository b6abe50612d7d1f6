#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "data_options.hpp"
#include "distance_text.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::cli {
namespace {

struct MeasureDistances {
  std::string network_path;
  DataOptions data;
  std::optional<std::uint64_t> depth;
  bool margin = false;
  RunOptions run;

  std::size_t layers_to_apply(const Network& network) const {
    const std::size_t layers = network.layers.size();
    if (depth > layers)
      throw InputError(fmt::format("--depth is at most {}, the number of layers", layers));
    const bool has_read_out = layers > 1 && network.layers.back().activation == Activation::linear;
    return depth.value_or(has_read_out ? layers - 1 : layers);
  }

  Exit operator()() const {
    const Budget budget = run.start();
    const StoredNetwork stored = read_network(network_path);
    for (const std::string& notice : stored.notices) warn(notice);
    const auto [points, labelled] = read_inputs_for(stored, data.path, data.read_options());
    if (margin && !labelled) throw InputError("--margin needs points with labels");
    if (margin) points.require_two_classes();
    const Network& network = stored.network;
    const Distances distances =
        measure_distances(network, layers_to_apply(network), points, margin, budget);
    if (!distances.distortion) {
      budget.poll();
      throw InputError(data.path + ": distances need two different points");
    }

    Answer answer;
    answer.count(points);
    answer.fields["depth"] = distances.depth;
    describe_distances(points, distances, false, answer);
    Certificate certificate(points);
    certificate.set_network(network);
    add_distances(certificate, points, distances);
    run.finish(certificate, std::move(answer));
    const auto decided = [](const Finding& finding) {
      return finding.separable() || finding.overlapping();
    };
    const bool complete =
        margin != distances.margins.empty() && std::ranges::all_of(distances.margins, decided);
    return complete ? Exit::answered : Exit::undecided;
  }
};

void declare_distances(Command& command) {
  const auto self = std::make_shared<MeasureDistances>();
  command.argument("NET", self->network_path, "A network: ONNX, .nnet, JSON or a certificate");
  self->data.declare(command);
  command.option("--depth N", self->depth, 1, max_layers,
                 "Apply the first N layers (default: all but a linear read-out)");
  command.flag("--margin", self->margin, "Also find the margins between the classes' images");
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration distances_command(
    "distances", "Find how much a network's layers shrink and stretch pairs of points",
    declare_distances);

}  // namespace
}  // namespace hullproof::cli
