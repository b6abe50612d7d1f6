#include "headers/points.hpp"

#include <fmt/format.h>

#include <bit>
#include <cpp11/doubles.hpp>
#include <cpp11/integers.hpp>
#include <cpp11/strings.hpp>

#include "hullproof/io/points/array.hpp"
#include "hullproof/io/points/counts.hpp"

namespace hullproof::r {
namespace {

Coordinates coordinates_of(const cpp11::doubles& matrix, std::size_t columns) {
  const std::size_t size = matrix.size();
  const Array array{.shape = {size / columns, columns},
                    .big_endian = std::endian::native == std::endian::big,
                    .column_major = true,
                    .data = {reinterpret_cast<const char*>(REAL(matrix)), size * sizeof(double)}};
  return read_array(InputFile("the model matrix", ""), array, {{}, columns}).coordinates;
}

Rows indices_of(const cpp11::integers& numbers) {
  Rows indices;
  for (const int number : numbers) indices.push_back(number);
  return indices;
}

std::optional<Vector> counts_of(SEXP counts) {
  if (counts == R_NilValue) return std::nullopt;
  Vector exact;
  for (const double count : cpp11::doubles(counts)) exact.emplace_back(count);
  return exact;
}

}  // namespace

Points points_of(const cpp11::list& given) {
  Heading heading;
  for (const std::string name : cpp11::strings(given["columns"]))
    heading.variables.push_back({name, {}, heading.variables.size()});
  Points points(coordinates_of(given["x"], heading.variables.size()), indices_of(given["labels"]),
                cpp11::as_cpp<std::vector<std::string>>(given["classes"]),
                indices_of(given["lines"]));
  points.set_heading(std::move(heading));
  const RowCounts counts{counts_of(given["weights"]), counts_of(given["successes"]),
                         counts_of(given["failures"])};
  const cpp11::strings rows(given["rows"]);
  return observed(points, counts, [&](std::size_t row) {
    return "row " + std::string(rows[static_cast<R_xlen_t>(row)]);
  });
}

}  // namespace hullproof::r
