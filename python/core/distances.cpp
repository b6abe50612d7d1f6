#include "hullproof/jobs/distances.hpp"

#include "hullproof/jobs/orthogonalize.hpp"
#include "hullproof/jobs/repair.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

void add_distances(const Points& points, const Distances& distances, py::dict& fields) {
  fields["margins"] = plain(points, distances.margins);
  if (!distances.distortion) return;
  const auto pair = [](const PairRatio& it) {
    return py::make_tuple(it.first, it.second, it.ratio);
  };
  const auto& [rows, smallest, largest] = *distances.distortion;
  fields["distortion"] = py::make_tuple(rows.size(), pair(smallest), pair(largest));
}

py::dict distances_stored(const HeldNetwork& stored, const PlainData& data,
                          std::optional<std::size_t> depth, bool margin, const Limits& limits) {
  DistancesResult result = run(DistancesJob{stored, source_of(data), depth, margin}, limits);
  py::dict fields = certified_fields(result);
  add_distances(result.inputs.points, result.distances, fields);
  fields["depth"] = result.layers;
  return fields;
}

py::dict orthogonalize_stored(const HeldNetwork& stored, const PlainData& data,
                              const std::optional<std::string>& onnx,
                              const std::vector<std::string>& output_classes,
                              const Limits& limits) {
  OrthogonalizeResult result =
      run(OrthogonalizeJob{stored, source_of(data), export_options(onnx), output_classes}, limits);
  py::dict fields = certified_fields(result);
  add_distances(result.points, result.cascade.distances, fields);
  fields["distance_squared"] = py::make_tuple(result.cascade.lower_bound(), Rational(1));
  fields["network"] = held(std::move(result.cascade.network), result.points.class_names());
  fields["onnx"] = plain(result.onnx);
  return fields;
}

py::dict repair_stored(const HeldNetwork& stored, const Rational& tolerance,
                       const std::optional<std::string>& onnx, const Limits& limits) {
  RepairResult result = run(RepairJob{stored, tolerance, export_options(onnx)}, limits);
  py::dict fields = certified_fields(result);
  py::list layers;
  for (const RepairedLayer& layer : result.repair.layers)
    layers.append(py::make_tuple(layer.index, layer.added, layer.change));
  fields["layers"] = layers;
  fields["network"] = held(std::move(result.repair.network), stored->class_names);
  fields["onnx"] = plain(result.onnx);
  return fields;
}

}  // namespace

void bind_distances(py::module_& module) {
  module.def("distances", distances_stored);
  module.def("orthogonalize", orthogonalize_stored);
  module.def("repair", repair_stored);
}

}  // namespace hullproof::python
