#include "hullproof/jobs/report.hpp"

#include <filesystem>

#include "hullproof/jobs/steps.hpp"

namespace hullproof {

Report run_job(const ReportJob& job, const Control& control) {
  const Steps steps(control);
  const std::string path = job.certificate == "-" ? "/dev/stdin" : job.certificate;
  return report_of_file(
      path, {job.title.value_or(std::filesystem::path(path).filename()), job.slice, job.image},
      control.budget);
}

}  // namespace hullproof
