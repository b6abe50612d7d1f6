// Nearly orthogonal layers, made exactly orthogonal with a certified bound on the change.
#pragma once

#include "hullproof/jobs/export.hpp"
#include "hullproof/paper/orthogonal/orthogonal_repair.hpp"

namespace hullproof {

struct RepairJob {
  NetworkSource network;
  /// A layer is repaired if its ‖WWᵀ − I‖²_F is at most this, which is below 1.
  Rational tolerance;
  /// With it the weights are floats, by default float32, for which a layer gains units.
  std::optional<ExportOptions> onnx = {};
};

struct RepairResult : Certified {
  Repair repair;
  std::optional<Exported> onnx;
};

RepairResult run_job(const RepairJob& job, const Control& control = {});

}  // namespace hullproof
