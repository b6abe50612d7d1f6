// What the files of the module hullproof._core share.
#pragma once

#include "hullproof/answers/document.hpp"
#include "hullproof/jobs/job.hpp"
#include "numbers.hpp"

namespace hullproof::python {

namespace py = pybind11;

using HeldNetwork = std::shared_ptr<StoredGraph>;

/// The time limit in seconds, the most threads, the seed, a function that has tasks run, with
/// the most that it takes at once, the checker in Lean, and a function that takes each remark.
using Limits = std::tuple<std::optional<double>, std::optional<std::size_t>, std::uint64_t,
                          std::optional<std::pair<py::function, std::size_t>>,
                          std::optional<LeanChecker>, py::function>;

/// Runs a job as Python calls it: without the GIL, and stopped by Ctrl-C.
void run(const Limits& limits, const std::function<void(const Control&)>& job);

/// A job's answer. A field becomes Python's values only when it is asked for.
struct Answer {
  /// The document refers to it.
  std::shared_ptr<void> result;
  Document document;
  /// What the job has made besides, by name: its certificate, a network, the bytes of files.
  py::dict products = {};
};

py::bytes state_of(const StoredGraph& stored);
StoredGraph network_of_state(const std::string& bytes);

void bind_answer(py::module_& module);
void bind_jobs(py::module_& module);
void bind_points(py::module_& module);
void bind_networks(py::module_& module);
void bind_program(py::module_& module);

}  // namespace hullproof::python
