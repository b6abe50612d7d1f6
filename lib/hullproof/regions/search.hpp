// Decides whether an input of a region meets one of some cases. Floats propose a proof or an input;
// an input is tested exactly here, and a proof is for the checker to accept.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/regions/pairs/pair_finding.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// How much room a search leaves for the difference between its floats and the checker's integers.
/// Should the checker reject a proof, the next level finds another, and the last needs no room.
enum class Caution { usual, ample, exact };

/// Other processes, which grow subtrees of a proof that takes long.
struct Elsewhere {
  /// The most at once; 0 if there are none.
  std::size_t pieces = 0;
  /// What RegionSearch::grow gives for each piece; null where the budget has ended.
  std::function<std::vector<nlohmann::json>(std::vector<nlohmann::json>, const Budget&)> grow = {};
};

/// What the search gives, or Unsettled if it runs out of its budget or of memory.
RegionOutcome within_limits(const std::function<RegionOutcome()>& search);

class FloatGraph;
class FloatProblem;
struct RatioGoal;

class RegionSearch {
 public:
  /// With a precision, a proof covers every float run too, and the graph must describe those.
  explicit RegionSearch(Graph graph, std::optional<Precision> precision = {});

  const Graph& graph() const { return graph_; }
  std::optional<Precision> precision() const { return precision_; }

  /// It may be called from several threads. The outcome does not depend on their number. In real
  /// arithmetic it is Unsettled only when the budget or the memory ends, where a Euclidean ball
  /// exactly touches a case that has a strict inequality, or on a graph that is enclosed. It goes
  /// on from `earlier`, which an Unsettled has given for the same question, unless that is null.
  RegionOutcome decide(const Region& region, const std::vector<Case>& cases,
                       const Budget& budget = {}, Caution caution = Caution::usual,
                       const Elsewhere& elsewhere = {},
                       const std::shared_ptr<const Unfinished>& earlier = {}) const;
  /// The first steps of `decide` alone: bounds without any split, and one attack.
  RegionOutcome decide_quickly(const Region& region, const std::vector<Case>& cases,
                               const Budget& budget = {}, Caution caution = Caution::usual) const;
  /// For an input of the region, with its weights on the points of the region's hull.
  std::optional<Witness> witness_at(const Region& region, const std::vector<Case>& cases,
                                    Vector input, Vector hull_weights) const;
  /// Bounds on the outputs in a region, without any split, and the proof that no output reaches
  /// them. Nothing if there are none. Throws OutOfTime.
  struct OutputBounds {
    Box outputs;
    std::vector<Case> cases;
    RegionProof proof;
  };
  std::optional<OutputBounds> bound_outputs(const Region& region, const Budget& budget = {},
                                            Caution caution = Caution::usual) const;
  /// For each output, an input at which it is low and one at which it is high. One that is empty
  /// was not found.
  std::vector<RegionPoint> extreme_inputs(const Region& region, const Budget& budget) const;
  /// The first bounds of a proof, which the caller ends. Nothing if the numbers fit no grid.
  std::optional<RegionProof> opening(const Region& region, const Budget& budget) const;
  /// In real arithmetic.
  PairFinding enclose(const Region& region, const ChangeRatio& ratio, const RatioGoal& goal,
                      const Budget& budget, Caution caution) const;
  /// Whether the graph has twins, and they are so alike in the region that pairing them pays.
  bool has_close_twins(const Region& region) const;
  /// For a piece that `decide`, with the same arguments, has handed out. Throws OutOfTime.
  nlohmann::json grow(const Region& region, const std::vector<Case>& cases,
                      const nlohmann::json& piece, const Budget& budget, Caution caution) const;

 private:
  FloatProblem problem_of(const Region& region, const std::vector<Case>& cases,
                          std::optional<Precision> precision, Caution caution) const;

  Graph graph_;
  std::optional<Precision> precision_;
  std::shared_ptr<const FloatGraph> floats_;
};

}  // namespace hullproof
