#include "network_text.hpp"

#include <fmt/format.h>

#include "hullproof/formats/names.hpp"

namespace hullproof::cli {

std::vector<std::string> output_names(const StoredGraph& stored, const std::string& prefix) {
  std::vector<std::string> names = printable(stored.class_names);
  while (names.size() < stored.graph.outputs()) {
    names.push_back(prefix + std::to_string(names.size()));
  }
  return names;
}

void describe_accuracy(std::optional<std::size_t> correct, std::size_t points, Answer& answer) {
  if (!correct) return;
  answer.fields["correct"] = *correct;
  answer.uncertified(
      "correct",
      fmt::format("the label's output is the largest at {} of the {} points", *correct, points));
}

}  // namespace hullproof::cli
