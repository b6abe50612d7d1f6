// Every command as one function: `run_job(SeparateJob{{"iris.csv"}})`. See jobs/job.hpp.
#pragma once

#include "hullproof/jobs/audit.hpp"
#include "hullproof/jobs/check.hpp"
#include "hullproof/jobs/compare.hpp"
#include "hullproof/jobs/construct.hpp"
#include "hullproof/jobs/decompose.hpp"
#include "hullproof/jobs/distances.hpp"
#include "hullproof/jobs/eval.hpp"
#include "hullproof/jobs/hunt.hpp"
#include "hullproof/jobs/judge.hpp"
#include "hullproof/jobs/orthogonalize.hpp"
#include "hullproof/jobs/probe.hpp"
#include "hullproof/jobs/prove.hpp"
#include "hullproof/jobs/report.hpp"
#include "hullproof/jobs/separate.hpp"
#include "hullproof/jobs/suite.hpp"
#include "hullproof/run/input_error.hpp"
