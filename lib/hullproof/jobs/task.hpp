// A part of another job's search, done for it by a member of its Cluster.
#pragma once

#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct TaskJob {
  /// From Cluster::run, in a process of the same release. They hold all inputs, and the time limit.
  std::string bytes;
};

/// The answer, which nothing has checked yet. It runs on the calling thread alone.
std::string run_job(const TaskJob& job, const Control& control = {});

}  // namespace hullproof
