#include "hullproof/jobs/report.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/subject.hpp"
#include "hullproof/jobs/logistic.hpp"
#include "hullproof/jobs/regressed_points.hpp"
#include "hullproof/jobs/steps.hpp"

namespace hullproof {
namespace {

/// The file of a regression is read as `logistic` reads it.
Points points_beside(const Certificate& certificate, const DataSource& source, Steps& steps) {
  const auto* path = std::get_if<std::string>(&source.origin);
  const auto is_regression = [](const nlohmann::json& claim) {
    return claim.at("kind") == "logistic";
  };
  if (path == nullptr || std::ranges::none_of(certificate.document().at("claims"), is_regression))
    return steps.points(source);
  InputFile file(*path);
  if (auto own = regressed_points(file, source, certificate, true, steps))
    return std::move(own->points);
  return read_inputs(file, std::nullopt, logistic_reading(steps.reading(source), true)).points;
}

}  // namespace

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
  const Certificate certificate = load_certificate(path);
  Points points = points_beside(certificate, *job.data, steps);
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
