#include "hullproof/io/networks/file_outputs.hpp"

#include <fmt/format.h>

#include "hullproof/exact/enclosure.hpp"

namespace hullproof {

bool ends_in_curve(const StoredGraph& stored) {
  return stored.gives != FileOutput::scores && stored.last_activation != LastActivation::none;
}

std::string scores_phrase(const StoredGraph& stored) {
  return fmt::format(
      "the scores before the {}",
      ends_in_curve(stored) ? fmt::format("last {}", name_of(stored.last_activation)) : "label");
}

std::vector<Enclosed> enclosed_outputs(const StoredGraph& stored, const Vector& scores,
                                       const Vector& errors, const Rational& tolerance) {
  std::vector<Enclosed> outputs = activated(
      stored.gives == FileOutput::activated ? stored.last_activation : LastActivation::none, scores,
      errors, tolerance);
  if (stored.gives_one_probability && stored.gives != FileOutput::label)
    outputs.erase(outputs.begin());
  return outputs;
}

Vector file_outputs(const StoredGraph& stored, const Vector& scores) {
  Vector outputs;
  for (const auto& [least, most] : enclosed_outputs(stored, scores, Vector(scores.size()))) {
    const Rational& nearer = abs(least) < abs(most) ? least : most;
    outputs.push_back(least == most ? least
                      : sgn(least) != sgn(most)
                          ? Rational(0)
                          : sgn(nearer) * decimal_towards(Towards::below, abs(nearer), 20));
  }
  return outputs;
}

}  // namespace hullproof
