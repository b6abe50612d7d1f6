#include "hullproof/io/properties/choice_nodes.hpp"
#include "hullproof/model/map_algebra.hpp"

#include <algorithm>

namespace hullproof {
namespace {

constexpr const char* choice_name = "an or of the property";

/// Rows `first` and on of `rows` take the values of a node in order, times the factor.
Operand placed_at(const Graph& graph, std::size_t node, std::size_t first, std::size_t rows,
                  int factor) {
  return {node, placing(graph[node].width, rows, first, factor)};
}

class ChoiceNodes {
 public:
  explicit ChoiceNodes(SteppedGraph& stepped) : stepped_(stepped), graph_(stepped.graph) {}

  /// For choices that speak only of the graph's present outputs.
  void add(std::span<const Choice> choices) {
    const std::size_t outputs = graph_.last();
    std::vector<const Inequality*> sides;
    std::vector<const Inequality*> open;
    Rows by_case;
    Rows by_choice;
    for (const Choice& choice : choices) {
      by_choice.push_back(choice.cases.size());
      for (const Case& one : choice.cases) {
        by_case.push_back(one.size());
        for (const Inequality& own : one) {
          sides.push_back(&own);
          if (!own.strict || choice.strict) continue;
          // t < 0 where t ≤ 0 and 1/2 − step(−t) ≤ 0. A null side stands for the second.
          sides.push_back(nullptr);
          open.push_back(&own);
          ++by_case.back();
        }
      }
    }
    Affine lefts = left_sides(sides, outputs, 1);
    if (!open.empty()) {
      const std::size_t leads = graph_.add({left_sides(open, outputs, -1), choice_name});
      const std::size_t steps = add_step(Staircase(leads, Staircase::Function::step), leads);
      std::vector<Unit> units(sides.size());
      for (std::size_t i = 0, j = 0; i < sides.size(); ++i) {
        if (sides[i] != nullptr) continue;
        units[i].terms = {{j++, -1}};
        lefts.bias.edit()[i] = fraction(1, 2);
      }
      lefts.operands.push_back({steps, {units, open.size()}});
    }
    const std::size_t cases = largest(graph_.add({std::move(lefts), choice_name}), by_case);
    const std::size_t negated = graph_.add_affine({placed_at(graph_, cases, 0, by_case.size(), -1)},
                                                  Vector(by_case.size()), 0, choice_name);
    const std::size_t best = largest(negated, by_choice);
    const std::size_t first = graph_[outputs].width;
    const std::size_t all = first + choices.size();
    graph_.add_affine(
        {placed_at(graph_, outputs, 0, all, 1), placed_at(graph_, best, first, all, -1)},
        Vector(all), 0, choice_name);
  }

 private:
  Affine left_sides(const std::vector<const Inequality*>& sides, std::size_t outputs,
                    int sign) const {
    Affine sum{.operands = {}, .bias = Vector(sides.size()), .roundings = 0};
    for (const auto terms : {&Inequality::inputs, &Inequality::outputs}) {
      const std::size_t node = terms == &Inequality::inputs ? 0 : outputs;
      std::vector<Unit> units(sides.size());
      bool is_read = node != 0;
      for (std::size_t i = 0; i < sides.size(); ++i) {
        if (sides[i] == nullptr) continue;
        for (const Term& term : sides[i]->*terms)
          units[i].terms.push_back({term.input, sign * term.weight});
        is_read = is_read || !units[i].terms.empty();
        sum.bias.edit()[i] = sign * sides[i]->bias;
      }
      if (is_read) sum.operands.push_back({node, {units, graph_[node].width}});
    }
    return sum;
  }

  std::size_t add_step(Operation operation, std::size_t source) {
    const std::size_t node = graph_.add({std::move(operation), choice_name});
    stepped_.steps.push_back({choice_name, source, node, std::nullopt, node, false});
    return node;
  }

  /// Of runs of the node's values, one after another.
  std::size_t largest(std::size_t node, const Rows& sizes) {
    if (graph_[node].width == sizes.size()) return node;
    return add_step(Largest(node, Windows(sizes, run_of_rows(graph_[node].width))), node);
  }

  SteppedGraph& stepped_;
  Graph& graph_;
};

}  // namespace

SteppedGraph with_choices(SteppedGraph stepped, std::span<const Choice> choices) {
  while (!choices.empty()) {
    const auto reads_later = [width = stepped.graph.outputs()](const Choice& choice) {
      return std::ranges::any_of(choice.cases, [&](const Case& one) {
        return std::ranges::any_of(one, [&](const Inequality& own) {
          return !own.outputs.empty() && own.outputs.back().input >= width;
        });
      });
    };
    const auto end = std::ranges::find_if(choices.subspan(1), reads_later);
    ChoiceNodes(stepped).add({choices.begin(), end});
    choices = {end, choices.end()};
  }
  return stepped;
}

}  // namespace hullproof
