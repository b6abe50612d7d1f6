// Is there a small counterexample to a conjecture?
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/testing/hunt/hunt.hpp"

namespace hullproof {

struct HuntJob {
  /// The path of a file as in docs/hunting.md, or the conjecture itself.
  std::variant<std::string, Conjecture> conjecture;
  HuntOptions options = {};
};

/// Without a counterexample nothing is certified, and the outcome is undecided.
struct HuntResult : Certified {
  Conjecture conjecture;
  Hunt found;
};

HuntResult run_job(const HuntJob& job, const Control& control = {});

}  // namespace hullproof
