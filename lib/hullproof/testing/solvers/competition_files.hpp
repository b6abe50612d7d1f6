// Reads the results of a verifier, as the competition has them (docs/testing-verifiers.md).
#pragma once

#include "hullproof/testing/solvers/instance_list.hpp"

namespace hullproof {

struct VerifierAnswer {
  /// `broken` is a verifier that crashed, or wrote something else.
  enum class Verdict { sat, unsat, undecided, broken };

  Verdict verdict = Verdict::undecided;
  /// What follows `sat`, for assigned_input.
  std::string assignment = {};
  std::string remark = {};
};

/// The verdict on the last line that starts with one, as a log has it.
VerifierAnswer parse_log(std::string_view text);
/// The same, unless the first line has a verdict, which is where the competition reads a file's.
VerifierAnswer parse_result(std::string_view text);
/// A line an instance, which holds its two files and a verdict among its fields. The result is in
/// the order of `instances`. The competition's tables also have other benchmarks, which are passed
/// over; `folders` are names that this one may go by. Throws InputError.
std::vector<VerifierAnswer> read_verdicts(InputFile& file,
                                          const std::vector<ListedInstance>& instances,
                                          const std::vector<std::string>& folders = {});

}  // namespace hullproof
