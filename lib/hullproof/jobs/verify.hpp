// Does a property hold for all inputs of its region? See docs/regions.md.
#pragma once

#include "hullproof/jobs/property_source.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

struct VerifyJob {
  NetworkSource network;
  PropertySource property;
  /// With one, the property must hold for every float run too. By default it is that which the
  /// property declares, if any.
  std::optional<Precision> precision = {};
  std::optional<bool> expect_holds = {};
  /// These two are as in PropertyReading.
  bool scores = false;
  bool real = false;
  /// Receives the property as soon as it is read.
  std::function<void(const Property&)> on_reading = {};
  /// As in ModelReading.
  std::optional<std::size_t> ulps = {};
  /// The path of the certificate of an earlier run, from which this one goes on.
  std::optional<std::string> resume = {};
  /// For a query about several networks: those after the first, in the order of their declarations.
  std::vector<NetworkSource> others = {};
};

struct VerifyResult : Certified {
  Property property;
  /// Nothing if it is undecided.
  std::optional<bool> holds = {};
  /// For several networks it has the inputs of each, and the outputs of each.
  std::optional<Witness> counterexample = {};
  /// Of the property's queries, and the leaves of their proofs.
  std::size_t proved = 0;
  std::size_t leaves = 0;
  /// Of the whole proof, with each region counting the same. Only whole regions are checked.
  double share_proved = 0;
  /// Whether it is undecided for another reason than time.
  bool within_rounding = false;
  SharedNetwork network = {};
  /// The float runs that the proofs cover.
  std::optional<Precision> precision = {};

  /// "holds", "violated" or "undecided".
  const char* verdict() const { return verdict_name(holds); }
};

VerifyResult run_job(const VerifyJob& job, const Control& control = {});

/// The answer as the property's version of VNN-LIB wants it: unsat, sat and the values, that the
/// time ran out, or unknown.
std::string competition_text(const VerifyResult& result);

}  // namespace hullproof
