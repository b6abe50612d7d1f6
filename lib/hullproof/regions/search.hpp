// Decides whether an input of a region meets one of some cases. Floats propose a proof or an input;
// an input is tested exactly here, and a proof is for the checker to accept.
#pragma once

#include <variant>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// No input meets a case (docs/certificate.md).
struct RegionProof {
  /// The binary places of the checker's grid, which may be up to 8 fewer; nothing for fractions.
  std::optional<int> grid;
  std::vector<std::string> pieces;
  std::size_t branches = 1;
};

struct Witness {
  Vector input;
  Vector output;
  std::size_t met_case = 0;
  /// Of the region's points, if it has any: the input lies within the radius of this mean.
  Vector hull_weights = {};
  /// Whether `output` is that of the float run that adds in order, and not the real one.
  bool in_floats = false;
};

struct Unsettled {
  /// True if the property holds wherever it was decided, but somewhere by less than the rounding
  /// errors that a float run may have, and no run was found that breaks it. False if time ran out.
  bool within_rounding = false;
};

using RegionOutcome = std::variant<RegionProof, Witness, Unsettled>;

/// How much room a search leaves for the difference between its floats and the checker's integers.
/// Should the checker reject a proof, the next level finds another, and the last needs no room.
enum class Caution { usual, ample, exact };

struct FloatNode;

class RegionSearch {
 public:
  /// With a precision, a proof covers every float run too, and the graph must describe those.
  explicit RegionSearch(Graph graph, std::optional<Precision> precision = {});

  const Graph& graph() const { return graph_; }
  std::optional<Precision> precision() const { return precision_; }

  /// It may be called from several threads. The outcome does not depend on their number. In real
  /// arithmetic it is Unsettled only when the budget ends, or where a Euclidean ball touches a case
  /// at an irrational point.
  RegionOutcome decide(const Region& region, const std::vector<Case>& cases,
                       const Budget& budget = {}, Caution caution = Caution::usual) const;
  /// The first steps of `decide` alone: bounds without any split, and one attack.
  RegionOutcome decide_quickly(const Region& region, const std::vector<Case>& cases,
                               const Budget& budget = {}, Caution caution = Caution::usual) const;

 private:
  Graph graph_;
  std::optional<Precision> precision_;
  std::vector<std::shared_ptr<const FloatNode>> nodes_;
};

}  // namespace hullproof
