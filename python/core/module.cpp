// hullproof._core gives plain values, from which the Python package builds its results.
#include "hullproof/jobs/task.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "running.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace hullproof;
  using namespace hullproof::python;
  spell_options_as_keywords();
  module.attr("version") = HULLPROOF_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  py::register_exception<Rejected>(module, "Rejected");
  py::register_exception<OutOfTime>(module, "OutOfTime", PyExc_TimeoutError);
  bind_certificates(module);
  bind_points(module);
  bind_networks(module);
  bind_regions(module);
  bind_program(module);
  bind_distances(module);
  bind_constructions(module);
  bind_suites(module);
  bind_hunting(module);
  module.def("run_task", [](std::string task) { return py::bytes(run(TaskJob{std::move(task)})); });
}
