// What a conjecture can speak of. Each value comes with evidence for a certificate.
#pragma once

#include <map>
#include <span>

#include "hullproof/distances/audit/audit.hpp"
#include "hullproof/distances/points/distances.hpp"
#include "hullproof/paper/cascade/proof.hpp"
#include "hullproof/paper/decomposition/fewest_parts.hpp"

namespace hullproof {

/// An exact value has equal bounds.
struct Enclosure {
  Rational lower;
  Rational upper;
};

/// One instance, and the evidence for each quantity that has been asked for.
struct Specimen {
  Points points;
  /// The family's layers, then perhaps the widest read-out.
  std::optional<Network> network;
  /// How many layers the family has.
  std::size_t depth = 0;
  /// Whether a quantity that adds the read-out may be asked for.
  bool may_get_read_out = false;

  std::optional<std::vector<Finding>> pairs = {};
  std::optional<std::vector<Finding>> against_the_rest = {};
  std::optional<std::vector<Finding>> margins = {};
  std::optional<Rational> class_distance = {};
  std::optional<Structure> structure = {};
  std::optional<FewestParts> minimal = {};
  std::optional<FewestParts> sequential = {};
  std::optional<Proof> proof = {};
  /// By layer.
  std::map<std::size_t, std::size_t> ranks = {};
  std::optional<Distortion> distortion = {};
  std::optional<std::vector<Finding>> image_findings = {};
  std::optional<Audit> audit = {};
  /// By the depths between which they are stretched, where that is not the audit's whole network.
  std::map<std::pair<std::size_t, std::size_t>, InputPair> steep_pairs = {};
  /// Under two layers, of which the first has none.
  std::optional<InputPair> collision = {};

  /// By position in quantities(); empty where the quantity is not defined for this instance.
  std::map<std::size_t, std::optional<Enclosure>> values = {};
};

struct Quantity {
  enum class Needs {
    points,
    classes,
    two_classes,
    cascade,
    layer,
    second_layer,
    layer_and_classes,
    layer_and_two_classes
  };

  const char* name;
  Needs needs;
  std::optional<Enclosure> (*measure)(Specimen&, const Budget&);
  /// False if its bounds may differ.
  bool exact = true;
  bool adds_read_out = false;
};

std::span<const Quantity> quantities();
/// Measures a quantity once. Throws OutOfTime.
const std::optional<Enclosure>& value_of(std::size_t quantity, Specimen& specimen,
                                         const Budget& budget);

}  // namespace hullproof
