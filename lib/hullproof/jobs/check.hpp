// Are certificates true, and are they about the user's own files?
#pragma once

#include "hullproof/jobs/property_source.hpp"

namespace hullproof {

struct CheckJob {
  /// Paths; "-" is standard input.
  std::vector<std::string> certificates;
  std::optional<DataSource> data = {};
  std::optional<NetworkSource> network = {};
  std::optional<PropertySource> property = {};
  /// These two are as in PropertyReading.
  bool scores = false;
  bool real = false;
  /// The class of each output, in place of the network's own names.
  std::vector<std::string> output_classes = {};
  /// As in ModelReading.
  std::optional<std::size_t> ulps = {};
  /// For a certificate about several networks: those after the first.
  std::vector<NetworkSource> others = {};
};

/// That a certificate's points, network or property are those of a file.
struct Tie {
  /// It names all that lies between the two.
  std::string statement;
  /// Whether nothing does.
  bool plain = true;
};

struct Examined {
  std::string path;
  /// The checker's words. These and the ties are empty after a rejection.
  std::vector<std::string> statements = {};
  std::vector<Tie> ties = {};
  std::optional<std::string> rejection = {};
};

/// It has an expectation for each certificate, and no certificate of its own.
struct CheckResult : Certified {
  std::vector<Examined> examined;
};

/// How a valid certificate is about the job's data, network and property. Throws Rejected.
std::vector<Tie> ties_of(const Certificate& certificate, const CheckJob& job,
                         const Control& control);

CheckResult run_job(const CheckJob& job, const Control& control = {});

}  // namespace hullproof
