// A search as Python calls it: without the GIL, and stopped by Ctrl-C.
#pragma once

#include <atomic>
#include <future>

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/run/budget.hpp"
#include "numbers.hpp"

namespace hullproof::python {

namespace py = pybind11;

/// The time limit in seconds, and the seed.
using Limits = std::pair<std::optional<double>, std::uint64_t>;

/// Only the calling thread can run Python's signal handlers, so another one does the work.
inline void run(const Limits& limits, const std::function<void(const Budget&)>& work) {
  std::atomic<bool> stop = false;
  Budget budget;
  if (limits.first) budget.limit_to(*limits.first);
  budget.seed = limits.second;
  budget.interrupted = [&stop] { return stop.load(); };
  std::future<void> done = std::async(std::launch::async, work, budget);
  const auto finishes_soon = [&] {
    const py::gil_scoped_release release;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!finishes_soon()) stop = stop || PyErr_CheckSignals() != 0;
  if (stop) throw py::error_already_set();
  done.get();
}

/// The certificate that `work` returns, and what the checker proves from it.
inline py::dict run_certified(const Limits& limits,
                              const std::function<Certificate(const Budget&)>& work) {
  Certificate certificate;
  std::vector<std::string> statements;
  run(limits, [&](const Budget& budget) {
    certificate = work(budget);
    if (certificate.has_claims() && !budget.interrupted()) statements = certificate.check();
  });
  return py::dict(py::arg("certificate") = std::move(certificate),
                  py::arg("statements") = statements);
}

void bind_points(py::module_& module);
void bind_networks(py::module_& module);

}  // namespace hullproof::python
