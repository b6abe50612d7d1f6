#include "hullproof/model/balancing.hpp"

#include <catch2/catch.hpp>

#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {
namespace {

/// (scale · x) / (scale · (y + 1)), as the ONNX reader spells a quotient.
Graph quotient_at_scale(const Rational& scale) {
  Graph graph(2);
  graph.add_affine({{0, LinearMap(1, 2, {0, scale})}}, {scale});
  graph.add({Curve(1, Curve::Function::reciprocal)});
  graph.add_affine({{0, LinearMap(2, 2, {scale, 0, 0, 0})}, {2, LinearMap(2, 1, {0, 1})}}, {0, 0});
  graph.add({Product(3, Windows({2}, {0, 1}))});
  return graph;
}

TEST_CASE("balancing keeps a quotient, and brings its values near 1") {
  const Graph graph = balanced(quotient_at_scale(power_of_two(GENERATE(-40, 12, 40)) * 3));
  const Vector input = {fraction(GENERATE(-5, 2), 3), fraction(GENERATE(-3, 9), 7)};
  const std::vector<Box> boxes = enclose_nodes(graph, input, graph.last());
  const Rational quotient = input[0] / (input[1] + 1);
  CHECK(boxes.back().least[0] <= quotient);
  CHECK(boxes.back().most[0] >= quotient);
  CHECK(boxes.back().most[0] - boxes.back().least[0] < power_of_two(-80));
  for (const Box& box : boxes) {
    CHECK(largest_magnitude(box.most) < 16);
    CHECK(largest_magnitude(box.most) > fraction(1, 16));
  }
}

TEST_CASE("for float runs, balancing scales only the nodes that do not round") {
  const Graph quotient = quotient_at_scale(power_of_two(30));
  const std::size_t roundings = GENERATE(0, 1);
  Graph program(2);
  for (std::size_t v = 1; v < quotient.size(); ++v) {
    Node node = quotient[v];
    if (auto* sum = std::get_if<Affine>(&node.operation)) sum->roundings = v == 1 ? 1 : roundings;
    program.add(std::move(node));
  }
  const Graph result = balanced_for_runs(program);
  CHECK(result[1] == program[1]);
  CHECK((result[3] == program[3]) == (roundings > 0));
}

TEST_CASE("balancing leaves moderate values as they are") {
  const Graph graph = quotient_at_scale(3);
  CHECK(balanced(graph) == graph);
}

TEST_CASE("balancing does not scale a value that another node reads") {
  const Rational scale = power_of_two(30);
  Graph graph = quotient_at_scale(scale);
  graph.add_affine({{1, LinearMap(1, 1, {1})}, {4, LinearMap(1, 1, {1})}}, {0});
  const Box box = enclose(balanced(graph), Vector{6, 1}, graph.last());
  CHECK(abs(middle_of(box)[0] - (2 * scale + 3)) < power_of_two(-40));
}

TEST_CASE("balancing leaves a graph that has no value at its trial input") {
  const Graph graph = quotient_at_scale(0);
  CHECK(balanced(graph) == graph);
}

}  // namespace
}  // namespace hullproof
