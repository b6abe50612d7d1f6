#include "hullproof/jobs/hunt.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

py::tuple plain_specimen(const Specimen& specimen) {
  const Points& points = specimen.points;
  py::list rows;
  py::list labels;
  for (std::size_t row = 0; row < points.size(); ++row) {
    rows.append(points.coordinates().point(row));
    labels.append(points.class_names()[points.labels()[row]]);
  }
  py::dict values;
  for (const auto& [index, value] : specimen.values) {
    if (value) values[quantities()[index].name] = py::make_tuple(value->lower, value->upper);
  }
  return py::make_tuple(rows, labels, values, specimen.network ? held(*specimen.network) : nullptr);
}

py::dict hunt_file(const std::string& path, std::uint64_t samples, bool exhaustive,
                   const Limits& limits) {
  HuntResult result = run(HuntJob{path, {samples, exhaustive}}, limits);
  const Hunt& found = result.found;
  py::dict fields = certified_fields(result);
  fields["coverage"] = py::make_tuple(found.family_size, found.exhaustive && !found.stopped,
                                      found.tried, found.relevant, found.open);
  if (found.counterexample) fields["counterexample"] = plain_specimen(*found.counterexample);
  return fields;
}

}  // namespace

void bind_hunting(py::module_& module) { module.def("hunt", hunt_file); }

}  // namespace hullproof::python
