// The most and the least that a network stretches a distance within a region. See
// docs/distances.md.
#pragma once

#include "hullproof/jobs/region_source.hpp"
#include "hullproof/regions/pairs/pair_finding.hpp"

namespace hullproof {

struct LocalAuditJob {
  NetworkSource network;
  RegionSource region;
  /// Of the distances. That of the region is in its source.
  Norm measure = Norm::euclidean;
  /// Up to this layer: its number from 1, or its name. Without one, the Lipschitz constant is that
  /// of the output, and the distances are those after the last hidden layer.
  std::optional<std::string> layer = {};
  /// By what share the bounds on the constant may stay apart. Without one, the search spends a
  /// limited effort on a twentieth.
  std::optional<Rational> gap = {};
  /// These two are expectations.
  std::optional<Rational> max_lipschitz = {};
  bool expect_injective = false;
  /// Asks about the scores before the file's last Softmax, Sigmoid or label.
  bool scores = false;
};

/// Bounds on ‖Δz‖²/‖Δx‖² over the pairs of inputs of a region, or of each of several.
struct LocalStretch {
  /// The least lies from `lower` to the ratio of `flattest`, and the greatest from the ratio of
  /// `steepest` to `upper`.
  Rational lower = 0;
  std::optional<Rational> upper = {};
  std::optional<PairWitness> flattest = {};
  std::optional<PairWitness> steepest = {};

  /// Nothing if it is not known.
  std::optional<bool> injective() const;
  Rational reached() const { return steepest ? steepest->ratio : 0; }
  /// For the pairs within either region.
  void join(const LocalStretch& other);
};

struct RegionAudit {
  /// Only its greatest ratio is asked for.
  LocalStretch output;
  LocalStretch layer;
  std::size_t leaves = 0;
};

struct LocalAuditResult : OnRegions {
  std::vector<RegionAudit> audits = {};
  RegionAudit overall = {};
  /// Its number from 1, and its name.
  std::pair<std::size_t, std::string> layer = {};
  /// Those whose bounds on the constant are further apart than the gap.
  std::size_t wide_regions = 0;
};

LocalAuditResult run_job(const LocalAuditJob& job, const Control& control = {});

}  // namespace hullproof
