// The essay's networks, and its two complaints shown on a given network.
#pragma once

#include "hullproof/jobs/export.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/paper/cascade/proof.hpp"
#include "hullproof/paper/constructions/indicators.hpp"
#include "hullproof/paper/constructions/truth_table.hpp"
#include "hullproof/paper/constructions/weaknesses.hpp"

namespace hullproof {

struct Constructed : Certified {
  std::optional<Exported> onnx;
};

/// A network that is 1 on one class and 0 on all other points.
struct IndicatorJob {
  enum class Shape { half_space, polytope, memoriser };

  DataSource data;
  Shape shape = Shape::half_space;
  /// The class that maps to 1; by default the last.
  std::optional<std::string> inside = {};
  std::optional<ExportOptions> onnx = {};
};

struct IndicatorResult : Constructed {
  Points points;
  std::uint32_t label;
  Indicator indicator;
  /// For a memoriser, the widths of the cascade that separates that class. Not in the certificate.
  std::optional<std::vector<std::size_t>> cascade_units;
};

struct TruthTableJob {
  /// As for truth_table.
  std::string digits;
  std::optional<ExportOptions> onnx = {};
};

struct TruthTableResult : Constructed {
  Circuit circuit;
};

struct TreeJob {
  DataSource data;
  std::optional<ExportOptions> onnx = {};
};

struct TreeResult : Constructed {
  Points points;
  Proof proof;
};

struct RayJob {
  NetworkSource network;
  std::optional<ExportOptions> onnx = {};
};

struct RayResult : Constructed {
  SharedNetwork network;
  /// Finding none proves nothing.
  std::optional<Ray> ray;
};

struct AdversarialJob {
  NetworkSource network;
  DataSource data;
  std::optional<ExportOptions> onnx = {};
  /// Of every coordinate. Without it the search keeps to the range of the points' coordinates, and
  /// leaves that only if it finds nothing there.
  std::optional<ValueRange> range = {};
};

struct AdversarialResult : Constructed {
  SharedNetwork network;
  Points points;
  /// Finding none proves nothing.
  std::optional<AdversarialPair> pair;
  /// The range to which the pair keeps, if any.
  std::optional<ValueRange> range = {};
};

IndicatorResult run_job(const IndicatorJob& job, const Control& control = {});
TruthTableResult run_job(const TruthTableJob& job, const Control& control = {});
TreeResult run_job(const TreeJob& job, const Control& control = {});
RayResult run_job(const RayJob& job, const Control& control = {});
AdversarialResult run_job(const AdversarialJob& job, const Control& control = {});

}  // namespace hullproof
