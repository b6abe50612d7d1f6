// hullproof._core runs the jobs, and the Python package builds its results from their answers.
#include "bindings.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace hullproof;
  using namespace hullproof::python;
  spell_options_as_keywords();
  module.attr("version") = HULLPROOF_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError).doc() =
      "Bad input or usage. The message names the place, and the way out.";
  py::register_exception<Rejected>(module, "Rejected").doc() =
      "The checker has not accepted a certificate. The message says which test fails.";
  py::register_exception<OutOfTime>(module, "OutOfTime", PyExc_TimeoutError);
  bind_answer(module);
  bind_points(module);
  bind_networks(module);
  bind_program(module);
  bind_jobs(module);
}
