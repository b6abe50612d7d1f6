#pragma once

#include "answer.hpp"

namespace hullproof::cli {

using TextRow = std::vector<std::string>;

/// Adds a line for each row, with the cells in columns. The first row is the widest.
void add_table(const std::vector<TextRow>& rows, Answer& answer);

}  // namespace hullproof::cli
