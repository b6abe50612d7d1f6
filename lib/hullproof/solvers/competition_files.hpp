// The verification competition's lists of instances and its results (docs/testing-verifiers.md).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hullproof/exact/number.hpp"
#include "hullproof/formats/input_file.hpp"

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
  /// The values X_0, X_1, … of a counterexample as typed; none if the verdict stands alone.
  Vector input = {};
  std::string remark = {};
};

/// The verdict on the last line that starts with one, and the values after it.
VerifierAnswer parse_result(std::string_view text);
/// A line an instance, which holds its two files and a verdict among its fields. The result is in
/// the order of `instances`. Throws InputError.
std::vector<VerifierAnswer> read_verdicts(InputFile& file,
                                          const std::vector<ListedInstance>& instances);

}  // namespace hullproof
