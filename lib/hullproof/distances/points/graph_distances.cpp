#include "hullproof/distances/points/graph_distances.hpp"

#include <fmt/format.h>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Each is an integer of its own, of 50 bytes or more: about 2 GB in all.
constexpr std::size_t most_numbers = 40'000'000;

}  // namespace

bool are_few_images(std::size_t points, std::size_t width) {
  return points * width <= most_numbers;
}

void require_few_images(std::size_t points, std::size_t width) {
  if (are_few_images(points, width)) return;
  throw InputError(fmt::format(
      "the images of {} points in a layer of {} values are past the limit of {} numbers; take "
      "{} points or fewer",
      points, width, most_numbers, most_numbers / width));
}

Points images_at(const Graph& graph, std::size_t node, const Points& points, const Budget& budget) {
  require_few_images(points.size(), graph[node].width);
  return points.moved_to(evaluate(graph, points.coordinates(), node, budget));
}

Distances measure_distances(const Graph& graph, std::size_t node, const Points& points,
                            bool with_margins, const Budget& budget) {
  Distances distances{node, {}, {}};
  try {
    budget.progress("measuring the distances between pairs of points");
    distances.distortion = distortion(graph, node, points.coordinates(), budget);
    budget.progress("measuring the margins");
    if (with_margins) distances.margins = image_margins(graph, node, points, budget);
  } catch (const OutOfTime&) {
    // The measurements so far stand by themselves.
  }
  return distances;
}

}  // namespace hullproof
