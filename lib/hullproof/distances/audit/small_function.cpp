// The search picks a winner for one maximum after another. A choice stands if some input makes all
// winners so far win strictly, which Fourier and Motzkin's elimination decides.
#include "hullproof/distances/audit/small_function.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace hullproof {
namespace {

constexpr std::size_t most_maxima_of_group = 128;
/// Sums of two inequalities. A sort of six values takes about a third of this.
constexpr std::size_t most_eliminations = 300'000;

class Speller {
 public:
  Speller(const Graph& graph, std::size_t base, const Rows& inputs)
      : function{inputs.size()}, graph_(graph) {
    for (std::size_t k = 0; k < inputs.size(); ++k) known_[{base, inputs[k]}] = {{{k, 1}}};
  }

  const Unit& unit(std::size_t v, std::size_t i) {
    const auto [entry, is_new] = known_.try_emplace({v, i});
    if (is_new && function.maxima.size() <= most_maxima_of_group) {
      const auto* choice = graph_[v].as<Maximum>();
      entry->second = choice != nullptr ? maximum(*choice, i) : sum(*graph_[v].as<Affine>(), i);
    }
    return entry->second;
  }

  SmallFunction function;

 private:
  Unit maximum(const Maximum& node, std::size_t i) {
    std::vector<Unit> members(node.with_zero() ? 1 : 0);
    for (std::size_t m = node.windows.first(i); m < node.windows.first(i + 1); ++m)
      members.push_back(unit(node.source, node.windows[m]));
    function.maxima.push_back(std::move(members));
    return {{{function.inputs + function.maxima.size() - 1, 1}}};
  }

  Unit sum(const Affine& node, std::size_t i) {
    Unit total{{}, node.bias[i]};
    std::map<std::size_t, Rational> weights;
    for (const auto& [source, map] : node.operands) {
      for (const auto& [j, weight] : map.unit(i).terms) {
        const Unit& read = unit(source, j);
        total.bias += weight * read.bias;
        for (const Term& term : read.terms) weights[term.input] += weight * term.weight;
      }
    }
    for (auto& [input, weight] : weights) {
      if (weight != 0) total.terms.push_back({input, std::move(weight)});
    }
    return total;
  }

  const Graph& graph_;
  std::map<std::pair<std::size_t, std::size_t>, Unit> known_;
};

/// Affine functions of the inputs are vectors whose last entry is the constant.
class PieceSearch {
 public:
  PieceSearch(const SmallFunction& function, const Budget& budget)
      : function_(function), budget_(budget) {}

  /// False if the work ran out.
  bool run(const std::set<IntegerVector>& positive) {
    budget_.poll();
    if (winners_.size() == function_.maxima.size()) {
      Jacobian& slopes = found.emplace_back();
      for (const Unit& output : function_.outputs) slopes.emplace_back(line_of(output)).pop_back();
      return true;
    }
    std::set<Vector> lines;
    for (const Unit& member : function_.maxima[winners_.size()]) lines.insert(line_of(member));
    for (const Vector& line : lines) {
      std::set<IntegerVector> narrower = positive;
      for (Vector lead : lines) {
        if (lead == line) continue;
        std::ranges::transform(line, lead, lead.begin(), std::minus<Rational>());
        IntegerVector whole = over_common_denominator(lead).numerators;
        make_primitive(whole);
        narrower.insert(std::move(whole));
      }
      if (narrower != positive && !is_feasible(narrower)) continue;
      winners_.push_back(line);
      if (!run(narrower)) return false;
      winners_.pop_back();
    }
    return ++work_ < most_eliminations;
  }

  std::vector<Jacobian> found;

 private:
  Vector line_of(const Unit& unit) const {
    Vector line(function_.inputs + 1);
    line.back() = unit.bias;
    for (const auto& [input, weight] : unit.terms) {
      if (input < function_.inputs) line[input] += weight;
      for (std::size_t j = 0; input >= function_.inputs && j < line.size(); ++j)
        line[j] += weight * winners_[input - function_.inputs][j];
    }
    return line;
  }

  bool is_feasible(std::set<IntegerVector> positive) {
    for (std::size_t j = function_.inputs; j-- > 0;) {
      std::set<IntegerVector> next;
      for (const IntegerVector& low : positive) {
        if (low[j] == 0) next.insert(low);
        if (low[j] <= 0) continue;
        for (const IntegerVector& high : positive) {
          if (high[j] >= 0) continue;
          if (++work_ >= most_eliminations) return false;
          IntegerVector sum(low.size());
          for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = low[j] * high[k] - high[j] * low[k];
          make_primitive(sum);
          next.insert(std::move(sum));
        }
      }
      positive = std::move(next);
    }
    return positive.empty() || positive.begin()->back() > 0;
  }

  const SmallFunction& function_;
  const Budget& budget_;
  std::vector<Vector> winners_;
  std::size_t work_ = 0;
};

}  // namespace

std::optional<SmallFunction> function_of(const Graph& graph, const Block& block, const Rows& inputs,
                                         const Rows& outputs) {
  Speller speller(graph, block.base, inputs);
  for (const std::size_t i : outputs)
    speller.function.outputs.push_back(speller.unit(block.nodes[0], i));
  if (speller.function.maxima.size() > most_maxima_of_group) return std::nullopt;
  return std::move(speller.function);
}

std::string signature_of(const SmallFunction& function) {
  std::string text = std::to_string(function.inputs);
  const auto add = [&](const std::vector<Unit>& units) {
    text += '|';
    for (const Unit& unit : units) {
      for (const auto& [input, weight] : unit.terms)
        text += std::to_string(input) + ':' + weight.get_str() + ' ';
      text += unit.bias.get_str() + ';';
    }
  };
  std::ranges::for_each(function.maxima, add);
  add(function.outputs);
  return text;
}

std::optional<std::vector<Jacobian>> jacobians_of(const SmallFunction& function,
                                                  const Budget& budget) {
  PieceSearch search(function, budget);
  if (!search.run({})) return std::nullopt;
  return std::move(search.found);
}

}  // namespace hullproof
