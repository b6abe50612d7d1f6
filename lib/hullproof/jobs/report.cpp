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

/// The name in a heading's `column 5 ("species")`, if it has one.
std::string label_name(const Heading& heading) {
  const std::size_t first = heading.label.find('"');
  if (first == std::string::npos) return "";
  return heading.label.substr(first + 1, heading.label.rfind('"') - first - 1);
}

void describe_points(const Certificate& certificate, const DataSource& source, Steps& steps,
                     ReportOptions& options) {
  Points points = points_beside(certificate, source, steps);
  if (const std::optional<std::string> found = difference(certificate, points, true)) {
    throw Rejected("it is not about " + source.name() + ": " + *found);
  }
  options.ties.push_back("The points are those of " + source.name());
  options.label_name = label_name(points.heading());
  for (std::size_t j = 0; j < points.heading().variables.size(); ++j) {
    options.coordinate_names.push_back(points.heading().name_of(j));
  }
  if (certificate.document().at("points").contains("omitted"))
    points = points.only(decode_points(certificate).class_names());
  for (std::size_t row = 0; row < points.size(); ++row) options.lines.push_back(points.line(row));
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
  std::vector<std::string> statements;
  const Certificate certificate = load_certificate(path, &statements);
  if (job.data) describe_points(certificate, *job.data, steps, options);
  for (const Tie& tie : ties_of(certificate, job.subjects, control))
    options.ties.push_back(tie.statement);
  options.has_property_file = job.subjects.property.has_value();
  return report(certificate, statements, options, control.budget);
}

}  // namespace hullproof
