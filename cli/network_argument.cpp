#include "network_argument.hpp"

namespace hullproof::cli {

void NetworkArgument::declare(Command& command) {
  command.argument("NET", path, "A network: ONNX, .nnet, JSON or a certificate");
}

StoredNetwork NetworkArgument::read(Reading reading) const {
  StoredNetwork stored = read_network(path, reading);
  for (const std::string& notice : stored.notices) warn(path + ": " + notice);
  return stored;
}

void count_inputs(const Inputs& inputs, Answer& answer) {
  if (inputs.labelled) return answer.count(inputs.points);
  answer.fields.update({{"points", inputs.points.size()},
                        {"dimensions", inputs.points.dimensions()},
                        {"classes", 0}});
}

std::string output_name(const StoredNetwork& stored, std::size_t output) {
  return stored.class_names.empty() ? std::to_string(output) : stored.class_names[output];
}

}  // namespace hullproof::cli
