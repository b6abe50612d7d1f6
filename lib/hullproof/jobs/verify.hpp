// Does a property hold for all inputs of its region? See docs/regions.md.
#pragma once

#include "hullproof/jobs/property_source.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

struct VerifyJob {
  NetworkSource network;
  PropertySource property;
  /// With one, the property must hold for every float run too.
  std::optional<Precision> precision = {};
  std::optional<bool> expect_holds = {};
};

struct VerifyResult : Certified {
  Property property;
  /// Nothing if it is undecided.
  std::optional<bool> holds = {};
  std::optional<Witness> counterexample = {};
  /// Of the property's queries, and the leaves of their proofs.
  std::size_t proved = 0;
  std::size_t leaves = 0;
  /// As in Unsettled.
  bool within_rounding = false;

  /// "holds", "violated" or "undecided".
  const char* verdict() const { return !holds ? "undecided" : *holds ? "holds" : "violated"; }
};

VerifyResult run_job(const VerifyJob& job, const Control& control = {});

/// The answer as the verification competition wants it: unsat, sat and the values, timeout or
/// unknown.
std::string competition_text(const VerifyResult& result);

}  // namespace hullproof
