// The searches of one RobustJob, and the claims that they have found.
#pragma once

#include <atomic>
#include <chrono>
#include <span>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/jobs/robust.hpp"
#include "hullproof/regions/neighbourhood.hpp"

namespace hullproof {

class RobustRun {
 public:
  /// A regression has no `outputs`.
  RobustRun(const RobustJob& job, const RegionSearch& search, const Regions& regions,
            std::vector<std::size_t> outputs, const std::optional<Cluster>& cluster);

  void resume(const std::string& path);

  /// Where it can, that adds claims to the subject.
  void use_lipschitz_bound(Certificate& claims, const Budget& budget);
  void search(const Budget& whole);
  /// The points and the network, without claims.
  Certificate subject() const;
  /// Points that are robust at eps get statements of their own, and so do those that are broken.
  Certificate with_claims(Certificate result, std::span<Neighbourhood> some) const;
  Certificate with_unfinished(Certificate result) const;
  /// For a run of them that the checker rejects: finds the proofs at fault, by halves. False if one
  /// of those cannot be tried again.
  bool distrust(std::span<Neighbourhood> some) const;
  /// Makes room for the check, by giving up the later half of the witnesses, or without any, of the
  /// proofs. False if there is nothing to give up.
  bool forget_half();
  /// Without their counterexamples.
  std::vector<RobustFinding> findings() const;
  /// The last step, since it leaves the run without them.
  void give_counterexamples(std::vector<RobustFinding>& findings);
  std::span<Neighbourhood> all() { return all_; }
  bool is_whole() const { return is_whole_; }
  /// Why some neighbourhood stays undecided, if a node may have no value there.
  std::optional<std::string> undefined() const;

 private:
  /// Each point has thresholds of its own, and so a claim of its own.
  Certificate with_tolerances(Certificate result, std::span<Neighbourhood> some) const;
  bool is_kept(const Neighbourhood& one) const;
  Rational broken_within(const Neighbourhood& one) const;
  /// A wrong point is found sooner than its coordinates are written and checked, on one thread.
  std::chrono::nanoseconds time_to_check() const;
  void keep_open(std::vector<Neighbourhood*>& open, const Inquiry& inquiry, const Budget& budget);
  /// So that a hard point does not use up the time of easier ones. Each round goes on from the
  /// last.
  void in_rounds(std::vector<Neighbourhood*>& open, Inquiry::Kind kind, const Budget& budget);

  const std::optional<Cluster>& cluster_;
  const RobustJob& job_;
  Rational eps_;
  const Points& points_;
  Neighbourhood::Setting setting_;
  Neighbourhoods how_;
  std::vector<Neighbourhood> all_;
  /// By row, as from keep_classes_by_lipschitz.
  std::vector<bool> is_kept_;
  std::atomic<std::size_t> witnesses_ = 0;
  /// An estimate for the proofs so far, on one thread.
  std::atomic<std::size_t> checking_nanoseconds_ = 0;
  bool is_whole_ = false;
};

}  // namespace hullproof
