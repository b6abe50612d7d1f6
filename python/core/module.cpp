// hullproof._core runs the jobs, and the Python package builds its results from their answers.
#include "bindings.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace hullproof;
  using namespace hullproof::python;
  spell_options_as_keywords();
  module.attr("version") = HULLPROOF_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  py::register_exception<Rejected>(module, "Rejected");
  py::register_exception<OutOfTime>(module, "OutOfTime", PyExc_TimeoutError);
  bind_answer(module);
  bind_points(module);
  bind_networks(module);
  bind_program(module);
  bind_jobs(module);
}
