// hullproof._core gives plain values, from which the Python package builds its results.
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/run/input_error.hpp"
#include "running.hpp"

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
  module.def(
      "check_file",
      [](const std::string& path) {
        std::vector<std::string> statements;
        load_certificate(path, &statements);
        return statements;
      },
      unlocked);
  bind_points(module);
  bind_networks(module);
}
