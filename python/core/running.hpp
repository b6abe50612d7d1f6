// A job as Python calls it: without the GIL, and stopped by Ctrl-C.
#pragma once

#include <atomic>
#include <future>

#include "hullproof/jobs/job.hpp"
#include "hullproof/separation/class_evidence.hpp"
#include "numbers.hpp"

namespace hullproof::python {

namespace py = pybind11;

/// The time limit in seconds, and the seed.
using Limits = std::pair<std::optional<double>, std::uint64_t>;
/// The path of a file or the points, whether they have labels, and their divisor.
using PlainData =
    std::tuple<std::variant<std::string, const Points*>, bool, std::optional<Rational>>;

inline DataSource source_of(const PlainData& data) {
  const auto& [origin, labelled, divisor] = data;
  DataSource source{""};
  source.reading.divide = divisor;
  if (const auto* path = std::get_if<std::string>(&origin)) {
    source.origin = *path;
  } else {
    source.origin = Inputs{*std::get<const Points*>(origin), labelled};
  }
  return source;
}

/// Only the calling thread can run Python's signal handlers, so another one does the work. The
/// job's remarks become Python's warnings.
template <class Job>
auto run(const Job& job, const Limits& limits = {}) {
  std::atomic<bool> stop = false;
  std::vector<std::string> remarks;
  Control control;
  if (limits.first) control.budget.limit_to(*limits.first);
  control.budget.seed = limits.second;
  control.budget.interrupted = [&] { return stop.load(); };
  control.warn = [&](const std::string& remark) { remarks.push_back(remark); };
  // KeyboardInterrupt leaves no way to return a result, so none is checked.
  control.on_stage = [&](Stage) {
    if (stop) throw OutOfTime();
  };
  auto done = std::async(std::launch::async, [&] { return run_job(job, control); });
  const auto finishes_soon = [&] {
    const py::gil_scoped_release release;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!finishes_soon()) stop = stop || PyErr_CheckSignals() != 0;
  if (stop) throw py::error_already_set();
  for (const std::string& remark : remarks) {
    if (PyErr_WarnEx(PyExc_UserWarning, remark.c_str(), 2) != 0) throw py::error_already_set();
  }
  return done.get();
}

/// The fields of the Python class Certified. Takes the certificate.
inline py::dict certified_fields(Certified& result) {
  return py::dict(py::arg("certificate") = std::move(result.certificate),
                  py::arg("statements") = result.statements, py::arg("notices") = result.notices);
}

/// Classes by name, and rows as those of the caller's table.
py::list plain(const Points& points, const std::vector<Finding>& findings,
               const std::vector<std::optional<ErrorBounds>>& errors = {});

void bind_points(py::module_& module);
void bind_networks(py::module_& module);

}  // namespace hullproof::python
