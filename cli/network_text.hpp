// A network's outputs: the options about them, and their forms for people and for --json.
#pragma once

#include "answer.hpp"
#include "command.hpp"
#include "hullproof/io/networks/class_outputs.hpp"

namespace hullproof::cli {

void declare_scores(Command& command, bool& scores);
void declare_output_classes(Command& command, std::vector<std::string>& classes);

/// For each output its class, fit to print, or else its index from 0 after `prefix`.
std::vector<std::string> output_names(const StoredGraph& stored, const std::string& prefix = "");
/// Adds `outputs_of_classes`, if labels were matched with outputs.
void describe_matching(const Points& points, const std::optional<ClassOutputs>& matching,
                       Answer& answer);
/// Adds `correct`, if the job could count it.
void describe_accuracy(std::optional<std::size_t> correct, std::size_t points, Answer& answer);

}  // namespace hullproof::cli
