// The arguments and options that several commands have.
#pragma once

#include "command.hpp"
#include "hullproof/jobs/check.hpp"
#include "hullproof/jobs/job.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof::cli {

/// The positional DATA, and the options that say how to read it.
void declare_data(Command& command, DataSource& data);

/// The same for a file that may be left out.
struct OptionalData {
  std::optional<std::string> path;
  ReadOptions reading;

  /// `usage` ends in "--data FILE".
  void declare(Command& command, const std::string& usage, const std::string& help);
  std::optional<DataSource> source() const;
};

/// The columns of counts, for a regression and for the jobs that take its certificate.
void declare_counts(Command& command, ReadOptions& reading);
/// The positional NET.
void declare_network(Command& command, NetworkSource& network);
void declare_scores(Command& command, bool& scores);
void declare_output_classes(Command& command, std::vector<std::string>& classes);
void declare_classes(Command& command, std::vector<std::string>& classes);
void declare_effort(Command& command, double& effort);
/// --margin and --errors.
void declare_measures(Command& command, bool& margin, bool& errors);
void declare_range(Command& command, std::optional<ValueRange>& range, const std::string& help);
/// An option that takes float32 or float64.
void declare_precision(Command& command, const std::string& name,
                       std::optional<Precision>& precision, const std::string& help);
/// --precision for a region, which takes `real` too.
void declare_runs(Command& command, std::optional<Precision>& precision, bool& is_real);
/// --expect holds|violated.
void declare_expected_verdict(Command& command, std::optional<bool>& holds);
void declare_ulps(Command& command, std::optional<std::size_t>& ulps);

/// The file may be the output too, which is written whole or not at all.
void declare_resume(Command& command, std::optional<std::string>& path);

// For the commands that tie a certificate to its files.
/// --scores, --precision real, --ulps and --output-classes.
void declare_network_reading(Command& command, CheckJob& job);
void declare_other_networks(Command& command, std::vector<NetworkSource>& networks,
                            const std::string& help);

}  // namespace hullproof::cli
