// What a graph does, up to one of its nodes, to the distances within labelled points.
#pragma once

#include "hullproof/distance/distances.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The products in one evaluation up to the node, at most.
std::size_t products_up_to(const Graph& graph, std::size_t node);

/// All rows, or a seeded sample of as many as the checker takes in a second or two, of which two
/// differ if any do. An image has `width` values and takes that many `products`.
Rows affordable_rows(const Coordinates& points, std::size_t width, std::size_t products,
                     std::uint64_t seed);

/// `inputs` and `images` have a row for each of `rows`. Nothing if the inputs are all the same.
/// Throws OutOfTime.
std::optional<Distortion> distortion_among(const Rows& rows, const Coordinates& inputs,
                                           const Coordinates& images, const Budget& budget = {});

/// The exact values of a node at all the points. Throws OutOfTime, and InputError as below.
Points images_at(const Graph& graph, std::size_t node, const Points& points,
                 const Budget& budget = {});
/// Throws InputError if that many images are more numbers than are held at once.
void require_few_images(std::size_t points, std::size_t width);

/// As for a chain; the `depth` of the result is the node. Keeps what it has when the budget ends.
Distances measure_distances(const Graph& graph, std::size_t node, const Points& points,
                            bool with_margins, const Budget& budget = {});

/// Each class against the rest, or the one pair, with margins.
std::vector<Finding> margins_among(const Points& images, const Budget& budget = {});

}  // namespace hullproof
