// One use of the rule for regions: a linear form, and the choices with which it is pulled back.
#pragma once

#include <map>

#include "cases.hpp"
#include "floats.hpp"
#include "region.hpp"

namespace hullproof_check {

struct PairRule;

/// What a proof is about. The last node of `graph` is that of the cases.
struct Problem {
  const Graph& graph;
  const Cases& cases;
  const Region& region;
  const std::optional<Floats>& floats;
  /// Of the certificate.
  std::size_t version;
  /// If it is about pairs of inputs. It then has one case, which stands for the ratio.
  const PairRule* pairs = nullptr;
};

/// One value of a node, or one of its places for choices.
struct Place {
  std::uint32_t node;
  std::uint32_t unit;
};

/// The weight of a form that names none.
constexpr int unit_weight = 1 << 30;
/// A slope is a multiple of 1 / slope_steps from 0 to 1.
constexpr int slope_steps = 64;

struct Step {
  /// The form is the sum of weights[k] times the value first + k of `node`.
  std::size_t node = 0;
  std::size_t first = 0;
  std::vector<Integer> weights = {};
  /// Slopes in place of the default ones.
  std::vector<std::pair<Place, int>> slopes = {};
  /// Integers that are added to the coefficient passed on, or that replace it.
  struct Change {
    Place place;
    Integer amount;
    bool replaces;
  };
  std::vector<Change> changes = {};
};

/// The values that `t`, `u` and `w` tighten.
enum class Which { either_sign, positive, all };

/// Some ends of a node's values, in increasing order: 2i stands for the lower end of value i, and
/// 2i + 1 for its upper end.
using SomeEnds = Indices;

template <class Pair>
SomeEnds ends_among(const std::vector<Pair>& values, Which which) {
  SomeEnds ends;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    const Pair& t = values[i];
    if (which == Which::all || (t.upper > 0 && (which == Which::positive || t.lower < 0)))
      ends.insert(ends.end(), {2 * i, 2 * i + 1});
  }
  return ends;
}

/// The node whose bounds give those of v: itself, if it has its own.
inline std::size_t bounded_node(const Graph& graph, std::size_t v) {
  while (graph[v].follows) v = *graph[v].follows;
  return v;
}

/// How far a float run or a doubt may move each value of a node; null if they move none.
template <class Number>
using NodeErrors = std::shared_ptr<const std::vector<Number>>;

template <class Number>
NodeErrors<Number> errors_of(std::vector<Number> errors) {
  return errors.empty() ? nullptr : std::make_shared<const std::vector<Number>>(std::move(errors));
}

/// Marks on the places that a branch has dropped. A node without any may have no marks at all.
struct Dropped {
  std::map<std::size_t, std::vector<bool>> by_node;

  const std::vector<bool>& at(std::size_t node) const {
    static const std::vector<bool> none;
    const auto found = by_node.find(node);
    return found == by_node.end() ? none : found->second;
  }
  double bytes() const {
    double sum = 0;
    for (const auto& [node, marks] : by_node) sum += 128 + marks.size() / 8.0;
    return sum;
  }
};

}  // namespace hullproof_check
