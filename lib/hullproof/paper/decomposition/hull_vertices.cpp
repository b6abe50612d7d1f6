#include "hullproof/paper/decomposition/hull_vertices.hpp"

#include <CGAL/Gmpq.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/convex_hull_2.h>
#include <CGAL/convex_hull_3.h>

#include <algorithm>
#include <map>

namespace hullproof {
namespace {

using HullKernel = CGAL::Simple_cartesian<CGAL::Gmpq>;

template <class Point, class Make, class Hull>
Rows extreme_rows(const Rows& rows, Make make, Hull hull) {
  std::map<Point, std::uint32_t> row_of;
  std::vector<Point> distinct;
  for (const std::uint32_t row : rows) {
    const auto [entry, is_new] = row_of.emplace(make(row), row);
    if (is_new) distinct.push_back(entry->first);
  }
  std::vector<Point> extreme;
  hull(distinct, std::back_inserter(extreme));
  Rows vertices(extreme.size());
  for (std::size_t k = 0; k < extreme.size(); ++k) vertices[k] = row_of.at(extreme[k]);
  return vertices;
}

}  // namespace

Rows hull_vertices(const Coordinates& coordinates, const Rows& rows) {
  const auto at = [&](std::size_t row, std::size_t column) {
    if (column >= coordinates.dimensions()) return CGAL::Gmpq(0);
    return CGAL::Gmpq(CGAL::Gmpz(coordinates.numerator(row, column).get_mpz_t()));
  };
  if (coordinates.dimensions() <= 2) {
    return extreme_rows<HullKernel::Point_2>(
        rows, [&](std::size_t row) { return HullKernel::Point_2(at(row, 0), at(row, 1)); },
        [](const auto& points, auto out) {
          CGAL::convex_hull_2(points.begin(), points.end(), out);
        });
  }
  Rows vertices = extreme_rows<HullKernel::Point_3>(
      rows,
      [&](std::size_t row) { return HullKernel::Point_3(at(row, 0), at(row, 1), at(row, 2)); },
      [](const auto& points, auto out) {
        // For points on a line, CGAL 5.5 takes the first of its input to be an end.
        const auto [least, most] = std::ranges::minmax_element(points, std::less());
        const auto on_line = [&a = *least, &b = *most](const auto& point) {
          return CGAL::collinear(a, b, point);
        };
        if (!std::ranges::all_of(points, on_line)) {
          CGAL::extreme_points_3(points, out);
        } else if (*out = *least; least != most) {
          *out = *most;
        }
      });
  std::ranges::sort(vertices);
  return vertices;
}

}  // namespace hullproof
