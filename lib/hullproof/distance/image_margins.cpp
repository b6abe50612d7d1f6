#include <algorithm>
#include <numeric>
#include <set>

#include "hullproof/distance/enclosed_margins.hpp"
#include "hullproof/distance/graph_distances.hpp"
#include "hullproof/model/rewriting.hpp"

namespace hullproof {
namespace {

/// The outputs of layer depth − 1 that the next layer reads; none if there is no such layer.
std::vector<std::size_t> coordinates_read(const Network& network, std::size_t depth) {
  if (depth == network.layers.size()) return {};
  std::set<std::size_t> read;
  for (const Unit& unit : network.layers[depth].units) {
    for (const Term& term : unit.terms) read.insert(term.input);
  }
  return {read.begin(), read.end()};
}

/// The network whose outputs are these coordinates of the images.
Network projection_of(const Network& network, std::size_t depth,
                      const std::vector<std::size_t>& coordinates) {
  Network first{{network.layers.begin(), network.layers.begin() + depth}};
  Layer selection{first.outputs(), {}, Activation::linear};
  for (const std::size_t coordinate : coordinates) selection.units.push_back({{{coordinate, 1}}});
  first.layers.push_back(std::move(selection));
  return without_unread_units(first);
}

Vector image_of(const Network& network, std::size_t depth, const Coordinates& points,
                Combination combination) {
  const Coordinates images = evaluate(network, points.select(combination.rows), depth);
  std::iota(combination.rows.begin(), combination.rows.end(), 0);
  return point_of(images, combination);
}

/// The widest bands in some coordinates of the images, which is exact work on fewer numbers.
std::vector<Finding> margins_in(const std::vector<std::size_t>& read, const Network& network,
                                std::size_t depth, const Points& points, const Budget& budget) {
  const Coordinates& inputs = points.coordinates();
  const std::size_t width = network.layers[depth - 1].outputs();
  std::vector<Finding> findings =
      margins_among(points.moved_to(evaluate(projection_of(network, depth, read), inputs)), budget);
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
    margin.upper = squared_distance(image_of(network, depth, inputs, margin.first),
                                    image_of(network, depth, inputs, margin.second));
  }
  return findings;
}

}  // namespace

std::vector<Finding> margins_among(const Points& images, const Budget& budget) {
  return separate_classes(images, margin_questions(images), true, budget);
}

std::vector<Finding> image_margins(const Network& network, std::size_t depth, const Points& points,
                                   const Budget& budget) {
  budget.poll();
  const Coordinates& inputs = points.coordinates();
  const std::size_t width = network.layers[depth - 1].outputs();
  const std::vector<std::size_t> read = coordinates_read(network, depth);
  // The exact margin has digits in proportion to its support, for each coordinate.
  // Two million such numbers keep it to seconds.
  const bool affordable = width * std::min(width, points.size()) * points.classes() <= 2'000'000 &&
                          width * points.size() <= 2'000'000;
  if (affordable || read.empty() || read.size() == width) {
    const Graph graph = graph_of(std::span(network.layers).first(depth));
    return margins_among(points.moved_to(evaluate(graph, inputs, graph.last(), budget)), budget);
  }

  std::vector<Finding> findings = enclosed_margins(network, depth, points, budget);
  if (std::ranges::all_of(findings, is_closely_enclosed) || budget.exhausted()) return findings;
  std::vector<Finding> others = margins_in(read, network, depth, points, budget);
  for (std::size_t k = 0; k < findings.size(); ++k) {
    const std::optional<Margin>& margin = findings[k].margin;
    if (!margin || (others[k].margin && others[k].margin->lower > margin->lower))
      findings[k] = std::move(others[k]);
  }
  return findings;
}

}  // namespace hullproof
