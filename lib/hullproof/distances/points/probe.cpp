#include "hullproof/distances/points/probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/distances/points/graph_distances.hpp"

namespace hullproof {
namespace {

/// The budget, with the node's place in front of its messages.
Budget at_node(const Budget& budget, std::size_t place, std::size_t count) {
  Budget own = budget;
  own.on_progress = [=](const std::string& message) {
    budget.progress(fmt::format("layer {} of {}: {}", place, count - 1, message));
  };
  return own;
}

void add_margins(const Points& images, std::vector<Finding>& findings, const Budget& budget) {
  std::vector<Finding*> separable;
  std::vector<Question> questions;
  for (Finding& finding : findings) {
    if (!finding.separable()) continue;
    separable.push_back(&finding);
    questions.push_back(finding.question);
  }
  std::vector<Finding> measured = separate_classes(images, questions, true, budget);
  for (std::size_t k = 0; k < measured.size(); ++k)
    separable[k]->margin = std::move(measured[k].margin);
}

}  // namespace

std::vector<ProbedNode> probe(const Graph& graph, const std::vector<std::size_t>& nodes,
                              const Points& points, Measures measures, const Budget& budget) {
  const std::vector<Question> pairs = every_pair(points);
  std::vector<ProbedNode> probed;
  std::size_t widest = 0;
  std::size_t products = 0;
  for (const std::size_t node : nodes) {
    probed.push_back({node, undecided_findings(pairs)});
    if (node > 0) widest = std::max(widest, graph[node].width);
    products = std::max(products, graph.products(node));
  }
  require_few_images(points.size(), widest);
  const Rows sample = affordable_rows(points.coordinates(), widest, products, budget.seed);
  // The images of one node at a time are held, so measures evaluate them again.
  const auto with_images = [&](const auto& work) {
    for (std::size_t k = 0; k < probed.size(); ++k) {
      budget.poll();
      const Budget own = at_node(budget, k, probed.size());
      own.progress("evaluating");
      const std::size_t node = probed[k].node;
      node == 0 ? work(points, probed[k], own)
                : work(images_at(graph, node, points, own), probed[k], own);
    }
  };
  try {
    with_images([&](const Points& images, ProbedNode& found, const Budget& own) {
      found.findings = separate_classes(images, pairs, false, own);
      if (found.node == 0) return;
      found.distortion = distortion_among(sample, points.coordinates().select(sample),
                                          images.coordinates().select(sample), own);
    });
    if (measures.errors) {
      with_images([&](const Points& images, ProbedNode& found, const Budget& own) {
        std::vector<const Finding*> findings;
        for (const Finding& finding : found.findings) findings.push_back(&finding);
        // Under a time limit, each layer gets its share of what is left.
        const double layers_left = &probed.back() - &found + 1;
        found.errors = bound_errors(images, findings, own.share(1 / layers_left));
      });
    }
    if (!measures.margins) return probed;
    with_images([](const Points& images, ProbedNode& found, const Budget& own) {
      add_margins(images, found.findings, own);
    });
  } catch (const OutOfTime&) {
    // Each finding so far stands by itself.
  }
  return probed;
}

}  // namespace hullproof
