// Hard properties for a verifier, with certified answers. See docs/testing-verifiers.md.
#pragma once

#include <map>

#include "hullproof/jobs/job.hpp"

namespace hullproof {

/// The budget's seed picks the instances.
struct VerifierSuiteJob {
  Precision precision = Precision::float32;
  /// Instances of each family with each answer.
  std::size_t count = 3;
};

struct VerifierSuiteResult {
  struct Entry {
    std::string name;
    /// As the checker has accepted it.
    bool holds;
  };

  std::vector<Entry> instances;
  /// The bytes of each file of the suite, by its name.
  std::map<std::string, std::string> files;
  Checker checker = Checker::cpp;
};

VerifierSuiteResult run_job(const VerifierSuiteJob& job, const Control& control = {});

}  // namespace hullproof
