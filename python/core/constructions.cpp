#include "hullproof/jobs/construct.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

py::dict indicator_points(const PlainData& data, int shape,
                          const std::optional<std::string>& inside, const Limits& limits) {
  IndicatorResult result =
      run(IndicatorJob{source_of(data), static_cast<IndicatorJob::Shape>(shape), inside}, limits);
  py::dict fields = certified_fields(result);
  if (auto* network = std::get_if<Network>(&result.indicator)) {
    fields["network"] = held(std::move(*network));
  } else {
    const auto& [first, second] = std::get<Overlap>(result.indicator);
    fields["common_point"] = plain(result.points, first, second);
  }
  return fields;
}

py::dict truth_table_digits(const std::string& digits) {
  TruthTableResult result = run(TruthTableJob{digits});
  py::dict fields = certified_fields(result);
  fields["network"] = held(std::move(result.circuit.network));
  return fields;
}

py::dict tree_points(const PlainData& data, const Limits& limits) {
  TreeResult result = run(TreeJob{source_of(data)}, limits);
  py::dict fields = certified_fields(result);
  add_proof(std::move(result.proof), result.points, fields);
  return fields;
}

py::dict ray_stored(const HeldNetwork& stored, const Limits& limits) {
  RayResult result = run(RayJob{stored}, limits);
  py::dict fields = certified_fields(result);
  if (const std::optional<Ray>& ray = result.ray)
    fields["found"] = py::make_tuple(ray->origin, ray->direction, ray->winner, ray->growth);
  return fields;
}

py::dict adversarial_stored(const HeldNetwork& stored, const PlainData& data,
                            const PlainRange& range, const Limits& limits) {
  AdversarialResult result =
      run(AdversarialJob{stored, source_of(data), {}, value_range(range)}, limits);
  py::dict fields = certified_fields(result);
  if (const std::optional<AdversarialPair>& pair = result.pair) {
    fields["found"] = py::make_tuple(pair->row, pair->moved, pair->answer, pair->moved_answer,
                                     pair->distance_squared);
  }
  return fields;
}

}  // namespace

void bind_constructions(py::module_& module) {
  module.def("indicator", indicator_points);
  module.def("truth_table", truth_table_digits);
  module.def("tree", tree_points);
  module.def("ray", ray_stored);
  module.def("adversarial", adversarial_stored);
}

}  // namespace hullproof::python
