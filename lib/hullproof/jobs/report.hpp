// A checked certificate as one page.
#pragma once

#include "hullproof/jobs/check.hpp"
#include "hullproof/report/report.hpp"

namespace hullproof {

struct ReportJob {
  /// A path; "-" is standard input.
  std::string certificate;
  /// By default the file's name.
  std::optional<std::string> title = {};
  /// As in ReportOptions.
  Rows slice = {};
  std::string image = {};
  /// The file of the certificate's points, whose header then names the axes.
  std::optional<DataSource> data = {};
  /// The network and the property that it must be about, as `check` takes them. The page names
  /// them.
  CheckJob subjects = {};
};

/// Throws Rejected for a false certificate, and for one about other files.
Report run_job(const ReportJob& job, const Control& control = {});

}  // namespace hullproof
