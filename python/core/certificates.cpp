#include <nlohmann/json.hpp>

#include "hullproof/jobs/check.hpp"
#include "hullproof/jobs/report.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

std::vector<std::string> check_file(const std::string& path, const std::optional<PlainData>& data,
                                    const HeldNetwork& network,
                                    const std::optional<std::string>& property, bool scores,
                                    bool real, const std::vector<std::string>& output_classes) {
  CheckJob job{
      .certificates = {path}, .scores = scores, .real = real, .output_classes = output_classes};
  if (data) job.data = source_of(*data);
  if (network) job.network = network;
  if (property) job.property = *property;
  Examined found = std::move(run(job).examined.at(0));
  if (found.rejection) throw Rejected(*found.rejection);
  for (const Tie& tie : found.ties) found.statements.push_back(tie.statement);
  return found.statements;
}

using PlainFigure = std::array<std::string, 4>;

PlainFigure plain_figure(const Figure& figure) {
  return {figure.name, figure.title, figure.caption, figure.svg};
}

std::optional<PlainFigure> figure_within(const Certificate& certificate,
                                         const std::vector<std::string>& statements,
                                         double seconds) try {
  Budget budget;
  budget.limit_to(seconds);
  const std::optional<Figure> figure = first_figure(certificate, statements, budget);
  return figure ? std::optional(plain_figure(*figure)) : std::nullopt;
} catch (const OutOfTime&) {
  return std::nullopt;
}

py::tuple report_file(const std::string& path, const std::optional<std::string>& title,
                      const Rows& slice, const std::string& image, const Limits& limits) {
  const Report page = run(ReportJob{path, title, slice, image}, limits);
  py::list figures;
  for (const Figure& figure : page.figures) figures.append(plain_figure(figure));
  return py::make_tuple(page.html, figures);
}

}  // namespace

void bind_certificates(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<Certificate>(module, "Certificate")
      .def("save", &Certificate::save, unlocked)
      .def("check", &Certificate::check, unlocked)
      .def("figure", figure_within, unlocked)
      .def(py::pickle(
          [](const Certificate& certificate) { return certificate.document().dump(); },
          [](const std::string& text) { return Certificate(nlohmann::json::parse(text)); }));
  module.def("check_file", check_file);
  module.def("report", report_file);
}

}  // namespace hullproof::python
