// A job as Python calls it: without the GIL, and stopped by Ctrl-C.
#pragma once

#include <atomic>
#include <future>

#include "hullproof/jobs/job.hpp"
#include "hullproof/run/thread_limit.hpp"
#include "plain_values.hpp"

namespace hullproof::python {

/// The time limit in seconds, the most threads, the seed, and a function that has tasks run, with
/// the most that it takes at once.
using Limits = std::tuple<std::optional<double>, std::optional<std::size_t>, std::uint64_t,
                          std::optional<std::pair<py::function, std::size_t>>>;

/// It refers to `run`, which gets the tasks and a function that says when to give up on them.
inline Cluster cluster_of(const py::function& run, std::size_t most) {
  return {[&run](const std::vector<std::string>& tasks, const Budget& budget) {
            const py::gil_scoped_acquire acquire;
            py::list messages;
            for (const std::string& task : tasks) messages.append(py::bytes(task));
            return run(messages, py::cpp_function([&] { return budget.exhausted(); }))
                .cast<Cluster::Answers>();
          },
          most};
}

/// Only the calling thread can run Python's signal handlers, so another one does the work. The
/// job's remarks become Python's warnings.
template <class Job>
auto run(const Job& job, const Limits& limits = {}) {
  std::atomic<bool> stop = false;
  std::vector<std::string> remarks;
  Control control;
  const auto& [seconds, threads, seed, executor] = limits;
  if (executor) control.cluster = cluster_of(executor->first, executor->second);
  if (seconds) control.budget.limit_to(*seconds);
  control.budget.seed = seed;
  control.budget.interrupted = [&] { return stop.load(); };
  control.warn = [&](const std::string& remark) { remarks.push_back(remark); };
  // KeyboardInterrupt leaves no way to return a result, so none is checked.
  control.on_stage = [&](Stage) {
    if (stop) throw OutOfTime();
  };
  auto done = std::async(std::launch::async, [&, most = threads] {
    if (!most) return run_job(job, control);
    std::optional<decltype(run_job(job, control))> result;
    with_thread_limit(*most, [&] { result.emplace(run_job(job, control)); });
    return std::move(result.value());
  });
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

void bind_certificates(py::module_& module);
void bind_points(py::module_& module);
void bind_networks(py::module_& module);
void bind_regions(py::module_& module);
void bind_program(py::module_& module);
void bind_distances(py::module_& module);
void bind_constructions(py::module_& module);
void bind_suites(py::module_& module);
void bind_hunting(py::module_& module);

}  // namespace hullproof::python
