#include "hullproof/jobs/lean_property.hpp"

#include <algorithm>
#include <filesystem>

#include "hullproof/jobs/declared_network.hpp"

namespace hullproof {
namespace {

/// Whether the restated conditions are the stated ones, on the last outputs of the network.
bool keeps_its_conditions(const PosedProperty& question) {
  const std::size_t first = question.network->outputs() - sizes_of(*question.model)[1];
  Property moved = question.stated;
  for (Inequality* own : moved.inequalities()) {
    for (Term& term : own->outputs) term.input += first;
  }
  return moved.queries == question.restated.queries;
}

const char* obstacle_to_lean(const std::string* path, const PosedProperty& question, bool scores,
                             bool has_real_witness) {
  if (path == nullptr || *path == "-" || !std::filesystem::is_regular_file(*path))
    return "it is in no file that can be read twice";
  if (!question.stated.networks.empty()) return "it is about several networks";
  if (!question.stated.choices.empty()) return "some of its `or`s are not multiplied out";
  if (question.is_typed && has_real_witness)
    return "it is about float runs, and the counterexample is proved in real arithmetic";
  const bool is_on_scores = question.network == question.model &&
                            question.model->gives == FileOutput::activated && !scores;
  if (!is_on_scores && !keeps_its_conditions(question))
    return "some of its conditions are restated, for whole numbers or for the scores";
  return nullptr;
}

}  // namespace

PropertyForLean property_for_lean(const PropertySource& source, const PosedProperty& question,
                                  bool scores, bool has_real_witness) {
  const auto* path = std::get_if<std::string>(&source);
  if (const char* obstacle = obstacle_to_lean(path, question, scores, has_real_witness)) {
    return {std::nullopt,
            std::string("the Lean checker has proved the claims, but not that they settle the "
                        "property: ") +
                obstacle};
  }
  // The path may be one of this process's own descriptors, such as /dev/stdin.
  return {LeanProperty{std::filesystem::canonical(*path), scores, !question.is_typed},
          "the Lean checker has read the property itself, and proved the verdict of it"};
}

}  // namespace hullproof
