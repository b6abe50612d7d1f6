// Looks for a small instance on which a conjecture fails.
#pragma once

#include "hullproof/testing/hunt/condition.hpp"
#include "hullproof/testing/hunt/family.hpp"

namespace hullproof {

struct Conjecture {
  Family family;
  /// Tested in this order, so cheap ones should come first.
  std::vector<Condition> hypotheses;
  Condition claim;
};

struct HuntOptions {
  /// A family with no more instances than this is enumerated, and a larger one sampled.
  std::uint64_t samples = 1'000'000;
  /// Enumerates whatever the size, up to a limit.
  bool exhaustive = false;
};

struct Hunt {
  Integer family_size;
  bool exhaustive = false;
  std::uint64_t tried = 0;
  /// Of those tried, the instances that meet the hypotheses; and of those, the ones on which the
  /// claim was neither proved nor refuted.
  std::uint64_t relevant = 0;
  std::uint64_t open = 0;
  /// The budget ended before all planned instances were tried.
  bool stopped = false;
  /// With the values of the conjecture's quantities, and their evidence.
  std::optional<Specimen> counterexample;
};

/// Throws InputError for a quantity that the family does not have.
Hunt hunt(const Conjecture& conjecture, const HuntOptions& options = {}, const Budget& budget = {});

}  // namespace hullproof
