#include <rapidcheck/catch.h>

#include <catch2/catch.hpp>

#include "hullproof/engine/sweep.hpp"
#include "hullproof/simd/instructions.hpp"
#include "small_graphs.hpp"

namespace hullproof {
namespace {

/// Runs a property with each set of vector instructions that the processor has.
void with_all_instructions(const std::function<void()>& property) {
  const Instructions widest = instructions();
  for (int level = 0; level <= static_cast<int>(widest); ++level) {
    instructions() = static_cast<Instructions>(level);
    rc::prop(std::to_string(level), [&] { property(); });
  }
}

/// A graph with the point 0 at the middle of its box, and the one case y[0] ≤ 0.
struct Sample {
  Graph graph = testing::any_graph();
  Region region{{Vector(graph.inputs(), -1), Vector(graph.inputs(), 1)}};
  std::vector<Case> cases = {{Inequality{.outputs = {{0, 1}}}}};
  FloatGraph floats{graph};
  FloatProblem problem{graph, floats, region, cases, std::nullopt, 1};
  Bounds bounds{problem};

  Sample() {
    for (std::size_t v = 1; v < problem.size(); ++v) bounds.bound(v);
  }
  Vector any_input() const {
    Vector input(graph.inputs());
    for (Rational& x : input) x = fraction(testing::pick(-64, 64), 64);
    return input;
  }
  /// Far more than doubles lose, and far less than a wrong term would.
  double rounding() const { return 1e-12 * bounds.largest * (1 + problem.largest_value()); }
};

TEST_CASE("a run in doubles gives the exact values, in every lane") {
  with_all_instructions([] {
    const Sample sample;
    const std::size_t lanes = testing::pick(1, 30);
    std::vector<Batch<double>> values = sample.floats.batches<double>(lanes);
    const Vector input = sample.any_input();
    for (std::size_t j = 0; j < input.size(); ++j) values[0].edit(j)[lanes - 1] = input[j].get_d();
    sample.floats.run(values);
    const Vector exact = evaluate(sample.graph, input);
    for (std::size_t i = 0; i < exact.size(); ++i)
      RC_ASSERT(std::abs(values.back()[i][lanes - 1] - exact[i].get_d()) <= sample.rounding());
  });
}

TEST_CASE("gradients are the transpose of rates") {
  with_all_instructions([] {
    const Sample sample;
    const FloatGraph& floats = sample.floats;
    std::vector<Batch<double>> values = floats.batches<double>(1);
    std::vector<Batch<double>> rates = values;
    std::vector<Batch<double>> gradients = values;
    const std::vector<double> input = doubles_of(sample.any_input());
    for (std::size_t j = 0; j < input.size(); ++j) values[0].edit(j)[0] = input[j];
    const std::size_t j = testing::pick(0, input.size() - 1);
    rates[0].edit(j)[0] = gradients.back().edit(0)[0] = 1;
    floats.run(values);
    floats.push_rates(values, rates);
    for (std::size_t v = floats.size() - 1; v > 0; --v) floats.pull_gradient(v, values, gradients);
    RC_ASSERT(std::abs(rates.back()[0][0] - gradients[0][j][0]) <= sample.rounding());
  });
}

TEST_CASE("a form's lower bound is below its value anywhere, and meets it on a point") {
  with_all_instructions([] {
    const Sample sample;
    const Vector input = sample.any_input();
    const double value = evaluate(sample.graph, input)[0].get_d();
    const auto bounds_on = [&](const FloatProblem& problem) {
      Bounds bounds(problem);
      for (std::size_t v = 1; v < problem.size(); ++v) bounds.bound(v);
      Sweep<double> sweep(problem);
      double* const signs = sweep.start(problem.top(), 12).edit(0);
      signs[0] = 1;
      signs[11] = -1;
      const double* least = sweep.pull_back(bounds);
      return std::array{least[0], -least[11], sweep.charges()[0] + sweep.charges()[11]};
    };
    const auto [lower, upper, charge] = bounds_on(sample.problem);
    RC_ASSERT(lower <= value + sample.rounding() && value - sample.rounding() <= upper);
    const Region point{{input, input}};
    const auto [least, most, own_charge] = bounds_on(sample.problem.on(point));
    RC_ASSERT(most - least <= 1e6 * sample.rounding() + 8 * own_charge);
  });
}

}  // namespace
}  // namespace hullproof
