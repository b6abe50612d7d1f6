// A solver's answers as text (docs/testing-solvers.md).
#pragma once

#include <map>

#include "hullproof/exact/precision.hpp"
#include "hullproof/io/input_file.hpp"
#include "hullproof/testing/solvers/judgement.hpp"

namespace hullproof {

/// "separable", with or without weights and a bias after it, "overlapping" or "undecided". Numbers
/// count as typed, and as the nearest floats of that precision. Throws InputError.
SolverAnswer parse_answer(std::string_view text, Precision precision);
/// A line for each instance: its name, then its answer. Throws InputError.
std::map<std::string, SolverAnswer> read_answers(InputFile& file, Precision precision);
/// The answer that parse_answer reads as this one.
std::string answer_text(const Finding& finding);

}  // namespace hullproof
