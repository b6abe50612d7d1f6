#include <memory>

#include "data_options.hpp"
#include "distance_text.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/network_file.hpp"

namespace hullproof::cli {
namespace {

struct Orthogonalize {
  std::string path;
  std::optional<std::string> data_path;
  DataOptions data;
  ExportOption onnx;
  RunOptions run;

  std::pair<Network, Points> read() const {
    if (!data_path) {
      const Certificate certificate = load_certificate(path);
      return {decode_network(certificate), decode_points(certificate)};
    }
    StoredNetwork stored = read_network(path);
    Points points = read_inputs_for(stored, *data_path, data.read_options()).points;
    for (const std::string& notice : stored.notices) warn(notice);
    // A network that names its outputs may have them in any order.
    std::vector<Unit>& outputs = stored.network.layers.back().units;
    if (stored.class_names.size() == outputs.size() && outputs.size() == points.classes()) {
      const std::vector<Unit> given = outputs;
      for (std::size_t k = 0; k < given.size(); ++k)
        outputs[points.class_index(stored.class_names[k])] = given[k];
    }
    return {std::move(stored.network), std::move(points)};
  }

  Exit operator()() const {
    const Budget budget = run.start();
    const auto [network, points] = read();
    Answer answer;
    answer.count(points);
    return finish_orthogonal(points, orthogonalize(network, points, budget), {}, onnx, run,
                             std::move(answer));
  }
};

void declare_orthogonalize(Command& command) {
  const auto self = std::make_shared<Orthogonalize>();
  command.argument(
      "CERT", self->path,
      "A certificate with points and a network that classifies them; with --data, any network");
  command.option("--data FILE", self->data_path, "The points that the network classifies");
  self->data.declare_options(command);
  self->onnx.declare(command);
  self->run.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration orthogonalize_command(
    "orthogonalize", "Make a separating cascade orthogonal and bidirectional (Lemma 12)",
    declare_orthogonalize);

}  // namespace
}  // namespace hullproof::cli
