#include <atomic>
#include <future>

#include "bindings.hpp"
#include "hullproof/run/thread_limit.hpp"

namespace hullproof::python {
namespace {

/// It refers to `run`, which gets the tasks and a function that says when to give up on them.
Cluster cluster_of(const py::function& run, std::size_t most) {
  return {[&run](const std::vector<std::string>& tasks, const Budget& budget) {
            const py::gil_scoped_acquire acquire;
            py::list messages;
            for (const std::string& task : tasks) messages.append(py::bytes(task));
            return run(messages, py::cpp_function([&] { return budget.exhausted(); }))
                .cast<Cluster::Answers>();
          },
          most};
}

}  // namespace

/// Only the calling thread can run Python's signal handlers, so another one does the work.
void run(const Limits& limits, const std::function<void(const Control&)>& job) {
  std::atomic<bool> stop = false;
  std::vector<std::string> remarks;
  Control control;
  const auto& [seconds, threads, seed, executor, lean, warn] = limits;
  control.lean = lean;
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
    most ? with_thread_limit(*most, [&] { job(control); }) : job(control);
  });
  const auto finishes_soon = [&] {
    const py::gil_scoped_release release;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!finishes_soon()) stop = stop || PyErr_CheckSignals() != 0;
  if (stop) throw py::error_already_set();
  for (const std::string& remark : remarks) {
    if (warn) warn(remark);
  }
  done.get();
}

}  // namespace hullproof::python
