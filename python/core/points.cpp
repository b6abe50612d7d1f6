#include "bindings.hpp"
#include "hullproof/hulls/selection.hpp"
#include "hullproof/io/points/counts.hpp"
#include "hullproof/io/points/dates.hpp"
#include "hullproof/io/points/factors.hpp"
#include "hullproof/io/points/npy.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/regression/logistic.hpp"
#include "hullproof/regression/subspace.hpp"

namespace hullproof::python {
namespace {

Coordinates coordinates_of_npy(std::string_view bytes) {
  const InputFile file("the array", bytes);
  const Array array = npy_array(file);
  return read_array(file, array, {{}, array.shape.at(1)}).coordinates;
}

/// `stored` has one row for each stored number.
Coordinates coordinates_of_csr(std::size_t dimensions, std::vector<std::size_t> starts,
                               Rows columns, const Coordinates& stored) {
  return in_better_form(
      {dimensions, {std::move(starts), std::move(columns)}, stored.stored(), stored.denominator()});
}

void name_columns(
    Points& points,
    const std::vector<std::tuple<std::string, std::optional<std::string>, std::size_t>>& features) {
  Heading heading;
  for (const auto& [name, level, column] : features)
    heading.variables.push_back({name, level, column});
  points.set_heading(std::move(heading));
}

std::vector<Vector> sample_rows(const Points& points, std::size_t most) {
  std::vector<Vector> rows;
  for (const std::uint32_t row : evenly_spaced(run_of_rows(points.size()), most))
    rows.push_back(points.coordinates().point(row));
  return rows;
}

Points observed_rows(const Points& rows, std::optional<Vector> weights,
                     std::optional<Vector> successes, std::optional<Vector> failures,
                     const py::function& place) {
  return observed(rows, {std::move(weights), std::move(successes), std::move(failures)},
                  [&](std::size_t row) { return place(row).cast<std::string>(); });
}

}  // namespace

void bind_points(py::module_& module) {
  py::class_<Coordinates>(module, "Coordinates")
      .def(py::init<const std::vector<Vector>&>())
      .def_static("from_npy", coordinates_of_npy)
      .def_static("from_csr", coordinates_of_csr);
  py::class_<Points>(module, "Points")
      .def(py::init<Coordinates, std::vector<std::uint32_t>, const std::vector<std::string>&>())
      .def(py::init([](const Coordinates& rows) { return Points(rows, Rows(rows.size()), {""}); }))
      .def("name_columns", name_columns)
      .def("observed", observed_rows)
      .def("sample", sample_rows)
      .def("size", &Points::size)
      .def("dimensions", &Points::dimensions)
      .def("class_names", &Points::class_names);
  module.attr("max_coefficients") = max_coefficients;
  module.def("looks_like_date", looks_like_date);
  module.def("days_of_date", days_of_date);
  module.def("level_order", level_order);
  module.def("spread_out", spread_out);
}

}  // namespace hullproof::python
