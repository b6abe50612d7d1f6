// The verification competition's lists of instances and its results (docs/testing-verifiers.md).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hullproof/io/input_file.hpp"

namespace hullproof {

struct ListedInstance {
  /// The stem of the property's file, after that of the network's if two instances share it.
  std::string name;
  /// As the list writes them.
  std::string network;
  std::string property;
  std::optional<double> seconds;
};

/// Whether one of the first lines names a property's file, which no file of points does.
bool lists_instances(InputFile& file);
/// A line an instance: the network, the property, and perhaps a time limit. Throws InputError.
std::vector<ListedInstance> read_instance_list(InputFile& file);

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
/// The name under which the competition keeps the values of a `sat` beside its table, unzipped.
std::string counterexample_name(const ListedInstance& instance);

}  // namespace hullproof
