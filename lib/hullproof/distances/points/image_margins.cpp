#include <algorithm>
#include <numeric>

#include "hullproof/distances/points/enclosed_margins.hpp"
#include "hullproof/distances/points/graph_distances.hpp"

namespace hullproof {
namespace {

/// The values of a node that later ones read. All of the output's count as read.
std::vector<std::size_t> coordinates_read(const Graph& graph, std::size_t node) {
  std::vector<bool> is_read(graph[node].width, node == graph.last());
  for (const Node& later : std::span(graph.nodes()).subspan(node + 1)) {
    if (const auto* own = later.as<Nonlinear>(); own != nullptr && own->source == node)
      is_read.assign(is_read.size(), true);
    for (const Operand& operand : later.operands()) {
      for (std::size_t i = 0; operand.node == node && i < later.width; ++i) {
        operand.map.for_row(i, [&](std::size_t j, std::size_t k) {
          if (!operand.map.weights().is_zero(k)) is_read[j] = true;
        });
      }
    }
  }
  std::vector<std::size_t> read;
  for (std::size_t j = 0; j < is_read.size(); ++j) {
    if (is_read[j]) read.push_back(j);
  }
  return read;
}

/// The graph whose outputs are these values of the node.
Graph projection_of(const Graph& graph, std::size_t node, const std::vector<std::size_t>& read) {
  Graph first = graph.up_to(node);
  std::vector<Unit> selection(read.size());
  for (std::size_t k = 0; k < read.size(); ++k) selection[k].terms = {{read[k], 1}};
  first.add_affine({{node, {selection, graph[node].width}}}, Vector(read.size()));
  return first;
}

Vector image_of(const Graph& graph, std::size_t node, const Coordinates& points,
                Combination combination) {
  const Coordinates images = evaluate(graph, points.select(combination.rows), node);
  std::iota(combination.rows.begin(), combination.rows.end(), 0);
  return point_of(images, combination);
}

std::vector<Finding> exact_margins(const Graph& graph, std::size_t node, const Points& points,
                                   const Budget& budget) {
  return separate_classes(images_at(graph, node, points, budget), margin_questions(points), true,
                          budget);
}

/// The widest bands in some coordinates of the images, which is exact work on fewer numbers.
std::vector<Finding> margins_in(const std::vector<std::size_t>& read, const Graph& graph,
                                std::size_t node, const Points& points, const Budget& budget) {
  const Coordinates& inputs = points.coordinates();
  const std::size_t width = graph[node].width;
  std::vector<Finding> findings =
      exact_margins(projection_of(graph, node, read), node + 1, points, budget);
  const auto lift = [&](IntegerVector& normal) {
    IntegerVector whole(width);
    for (std::size_t k = 0; k < read.size(); ++k) whole[read[k]] = normal[k];
    normal = std::move(whole);
  };
  for (Finding& finding : findings) {
    // A separator of the projections separates the images, but an overlap there shows nothing.
    if (!finding.margin || budget.exhausted()) {
      finding = {finding.question, Undecided{}, std::nullopt};
      continue;
    }
    Margin& margin = *finding.margin;
    lift(std::get<Hyperplane>(finding.separation).weights);
    lift(margin.normal);
    margin.upper = squared_distance(image_of(graph, node, inputs, margin.first),
                                    image_of(graph, node, inputs, margin.second));
  }
  return findings;
}

}  // namespace

std::vector<Finding> image_margins(const Graph& graph, std::size_t node, const Points& points,
                                   const Budget& budget) {
  budget.poll();
  const std::size_t width = graph[node].width;
  const std::vector<std::size_t> read = coordinates_read(graph, node);
  // The exact margin has digits in proportion to its support, for each coordinate.
  // Two million such numbers keep it to seconds.
  const bool affordable = width * std::min(width, points.size()) * points.classes() <= 2'000'000 &&
                          width * points.size() <= 2'000'000;
  const bool has_projection = !read.empty() && read.size() < width;
  if (affordable || (!has_projection && are_few_images(points.size(), width)))
    return exact_margins(graph, node, points, budget);

  std::vector<Finding> findings = enclosed_margins(graph, node, points, budget);
  if (std::ranges::all_of(findings, is_closely_enclosed) || budget.exhausted() || !has_projection ||
      !are_few_images(points.size(), read.size())) {
    return findings;
  }
  std::vector<Finding> others = margins_in(read, graph, node, points, budget);
  for (std::size_t k = 0; k < findings.size(); ++k) {
    const std::optional<Margin>& margin = findings[k].margin;
    if (!margin || (others[k].margin && others[k].margin->lower > margin->lower))
      findings[k] = std::move(others[k]);
  }
  // Neither way can show an overlap.
  const auto has_band = [](const Finding& finding) { return finding.margin.has_value(); };
  if (std::ranges::all_of(findings, has_band) || budget.exhausted() ||
      !are_few_images(points.size(), width)) {
    return findings;
  }
  return exact_margins(graph, node, points, budget);
}

}  // namespace hullproof
