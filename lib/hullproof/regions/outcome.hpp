// What a search on a region finds.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// No input meets a case (docs/region-proofs.md).
struct RegionProof {
  /// The binary places of the checker's grid, which may be up to 8 fewer; nothing for fractions.
  std::optional<int> grid;
  std::vector<std::string> pieces;
  std::size_t branches = 1;
};

struct RegionPoint {
  Vector input;
  /// As in Witness.
  Vector hull_weights = {};
};

struct Witness {
  Vector input;
  Vector output;
  std::size_t met_case = 0;
  /// Of the region's points, if it has any: the input lies within the radius of this mean.
  Vector hull_weights = {};
  /// Whether `output` is that of the float run that adds in order, and not the real one.
  bool in_floats = false;
  /// In a job's result, where the file goes on after them. `output` then has the file's outputs.
  std::optional<Vector> scores = {};
};

struct Unfinished;

struct Unsettled {
  /// More time or memory would not help: somewhere the property holds by less than the errors that
  /// a float run may have, and no run was found that breaks it; or the weights' doubts decide it.
  bool within_rounding = false;
  /// More time would not help either. If neither is set, the budget has ended.
  bool out_of_memory = false;
  /// With `within_rounding`, if a node may have no value somewhere in the region: a sentence on it.
  std::string undefined = {};
  /// If the budget has ended after the first split: where the search can go on.
  std::shared_ptr<const Unfinished> unfinished = {};
};

using RegionOutcome = std::variant<RegionProof, Witness, Unsettled>;

}  // namespace hullproof
