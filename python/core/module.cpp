// hullproof._core gives plain values, from which the Python package builds its results.
#include "hullproof/jobs/check.hpp"
#include "hullproof/run/input_error.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

std::vector<std::string> check_file(const std::string& path, const std::optional<PlainData>& data,
                                    const std::shared_ptr<StoredGraph>& network) {
  CheckJob job{{path}};
  if (data) job.data = source_of(*data);
  if (network) job.network = network;
  Examined found = std::move(run(job).examined.at(0));
  if (found.rejection) throw Rejected(*found.rejection);
  for (const Tie& tie : found.ties) found.statements.push_back(tie.statement);
  return found.statements;
}

}  // namespace
}  // namespace hullproof::python

PYBIND11_MODULE(_core, module) {
  using namespace hullproof;
  using namespace hullproof::python;
  module.attr("version") = HULLPROOF_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  py::register_exception<Rejected>(module, "Rejected");
  py::register_exception<OutOfTime>(module, "OutOfTime", PyExc_TimeoutError);

  const py::call_guard<py::gil_scoped_release> unlocked;
  py::class_<Certificate>(module, "Certificate")
      .def("save", &Certificate::save, unlocked)
      .def("check", &Certificate::check, unlocked);
  bind_points(module);
  bind_networks(module);
  module.def("check_file", check_file);
}
