// What the two kinds of branch and bound have in common.
#pragma once

#include <map>

#include "hullproof/regions/attack.hpp"
#include "hullproof/regions/outcome_json.hpp"
#include "hullproof/regions/settling.hpp"
#include "hullproof/regions/shelving.hpp"

namespace hullproof {

/// A leaf of a growing proof, with all that another process needs to go on from it.
struct OpenBranch {
  ProofNode* proof;
  Json state;
};

class Splitting {
 public:
  virtual ~Splitting() = default;

  /// Works on some open branches. Throws OutOfTime, after which it can go on.
  virtual Stop advance(const Budget& budget) = 0;
  virtual std::size_t open_branches() const = 0;
  bool is_done() const { return open_branches() == 0; }
  virtual OpenNodes open_nodes() const = 0;
  /// Of the open branches, each of which closes once its bound is above 0.
  virtual double lowest_bound() const = 0;

  /// What all branches share.
  virtual Json setting() const = 0;
  /// How the search as a whole goes on, which a piece of it need not know.
  virtual Json schedule() const = 0;
  virtual void follow(const Json& schedule) = 0;
  /// Gives up all open branches, in the order of their bounds.
  virtual std::vector<OpenBranch> release() = 0;
  std::map<const ProofNode*, Json> release_by_node();
  virtual void adopt(const OpenBranch& branch) = 0;

  std::unique_ptr<ProofNode> proof = std::make_unique<ProofNode>();
  /// The share of the tree that is proved, if every branch counted half of its parent.
  double proved = 0;
  /// The lowest points that the last round has met.
  std::vector<Attack::Start> leads;
  std::size_t work = 0;
};

/// Runs a round's tasks side by side, and returns the stop of the first that has one. Tasks after
/// that one are spared.
Stop first_stop(std::size_t tasks, const std::function<Stop(std::size_t)>& run);

/// One run from the latest leads, which it uses up. Long and short strides take turns.
Stop attack_from_leads(Attack& attack, std::vector<Attack::Start>& latest,
                       std::span<const std::size_t> open, std::size_t turn, const Budget& budget);

}  // namespace hullproof
