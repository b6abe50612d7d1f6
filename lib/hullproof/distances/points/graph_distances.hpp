// What a graph does, up to one of its nodes, to the distances within labelled points.
#pragma once

#include "hullproof/distances/points/distances.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// All rows, or a seeded sample of as many as the checker takes in a second or two, of which two
/// differ if any do. An image has `width` values and takes that many `products`.
Rows affordable_rows(const Coordinates& points, std::size_t width, std::size_t products,
                     std::uint64_t seed);

/// `inputs` and `images` have a row for each of `rows`. Nothing if the inputs are all the same.
/// Throws OutOfTime.
std::optional<Distortion> distortion_among(const Rows& rows, const Coordinates& inputs,
                                           const Coordinates& images, const Budget& budget = {});

/// Nothing if the points are all the same. Throws OutOfTime.
std::optional<Distortion> distortion(const Graph& graph, std::size_t node,
                                     const Coordinates& points, const Budget& budget = {});

/// The exact values of a node at all the points. Throws OutOfTime, and InputError as below.
Points images_at(const Graph& graph, std::size_t node, const Points& points,
                 const Budget& budget = {});
/// Whether that many images are few enough numbers to be held at once.
bool are_few_images(std::size_t points, std::size_t width);
/// Throws InputError if they are not.
void require_few_images(std::size_t points, std::size_t width);

/// Each class against the rest, or the one pair, on the values of a node, with margins. Where those
/// are too many for the exact margin, the bounds are within 1% of each other, unless that takes
/// over a gigabyte of floats or the band is too thin for them. It is then the widest in the
/// coordinates that later nodes read.
std::vector<Finding> image_margins(const Graph& graph, std::size_t node, const Points& points,
                                   const Budget& budget = {});

/// The `depth` of the result is the node. Keeps what it has when the budget ends.
Distances measure_distances(const Graph& graph, std::size_t node, const Points& points,
                            bool with_margins, const Budget& budget = {});

}  // namespace hullproof
