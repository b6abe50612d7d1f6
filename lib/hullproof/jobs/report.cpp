#include "hullproof/jobs/report.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/subject.hpp"
#include "hullproof/jobs/steps.hpp"

namespace hullproof {

Report run_job(const ReportJob& job, const Control& control) {
  Steps steps(control);
  const std::string path = job.certificate == "-" ? "/dev/stdin" : job.certificate;
  ReportOptions options{job.title.value_or(std::filesystem::path(path).filename()), job.slice,
                        job.image};
  if (control.lean) {
    options.check_in_lean = [&](const Certificate& own) {
      return steps.proved_in_lean(own, {.is_foreign = true}).value();
    };
  }
  if (!job.data) return report_of_file(path, options, control.budget);
  Points points = steps.points(*job.data);
  const Certificate certificate = load_certificate(path);
  if (const std::optional<std::string> found = difference(certificate, points, true)) {
    throw Rejected("it is not about " + job.data->name() + ": " + *found);
  }
  for (std::size_t j = 0; j < points.heading().variables.size(); ++j) {
    options.coordinate_names.push_back(points.heading().name_of(j));
  }
  if (certificate.document().at("points").contains("omitted"))
    points = points.only(decode_points(certificate).class_names());
  for (std::size_t row = 0; row < points.size(); ++row) options.lines.push_back(points.line(row));
  return report(certificate, options, control.budget);
}

}  // namespace hullproof
