// Do two networks agree on a region? See docs/comparing.md.
#pragma once

#include "hullproof/jobs/region_source.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

struct EquivalentJob {
  NetworkSource network;
  NetworkSource other;
  RegionSource region;
  /// One of these two. The first bounds the difference of each output.
  std::optional<Rational> tolerance = {};
  /// The class is the largest output, or the first of several.
  bool same_class = false;
  /// Asks about the scores before the files' last Softmax, Sigmoid or label.
  bool scores = false;
  std::optional<bool> expect_holds = {};
};

/// Of a statement about all inputs of one region.
struct RegionVerdict {
  /// Nothing if it is undecided.
  std::optional<bool> holds = {};
  /// Two runs that refute it.
  std::optional<std::array<Witness, 2>> counterexample = {};
  std::size_t leaves = 0;
};

struct VerdictsResult : OnRegions {
  std::vector<RegionVerdict> verdicts = {};

  /// For all regions together.
  std::optional<bool> holds() const;
};

VerdictsResult run_job(const EquivalentJob& job, const Control& control = {});

}  // namespace hullproof
