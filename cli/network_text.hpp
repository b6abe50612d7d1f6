// A network's outputs, for people and for --json.
#pragma once

#include "answer.hpp"

namespace hullproof::cli {

/// For each output its class, fit to print, or else its index from 0 after `prefix`.
std::vector<std::string> output_names(const StoredGraph& stored, const std::string& prefix = "");
/// Adds `correct`, if the job could count it.
void describe_accuracy(std::optional<std::size_t> correct, std::size_t points, Answer& answer);

}  // namespace hullproof::cli
