#include "hullproof/distances/points/sure_findings.hpp"

#include <algorithm>

#include "hullproof/distances/points/sure_overlap.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {
namespace {

class SureEvidence {
 public:
  SureEvidence(const Graph& graph, std::size_t node, const Points& points, Rational drift,
               const Budget& budget)
      : graph_(graph),
        node_(node),
        points_(points),
        drift_(std::move(drift)),
        budget_(budget),
        images_(evaluate(graph, points.coordinates(), node, budget)) {}

  /// The hyperplane is on the right side of each point but those of `wrong`.
  bool is_sure(const Question& question, const Hyperplane& hyperplane,
               const Rows& wrong = {}) const {
    Integer length = 0;
    for (const Integer& weight : hyperplane.weights) length += abs(weight);
    const Rational room = drift_ * length * images_.denominator();
    for (std::uint32_t row = 0; row < points_.size(); ++row) {
      const std::uint32_t label = points_.labels()[row];
      const bool is_asked = label == question.first || label == question.second.value_or(label);
      if (!is_asked || std::ranges::binary_search(wrong, row)) continue;
      budget_.poll();
      const IntegerVector image = images_.numerators(row);
      Integer level = hyperplane.bias * images_.denominator();
      for (std::size_t j = 0; j < image.size(); ++j) level += hyperplane.weights.at(j) * image[j];
      if (abs(level) <= room) return false;
    }
    return true;
  }

  bool is_sure(const Overlap& overlap) const {
    // No claim can say that enclosures overlap.
    return !graph_.is_enclosed(node_) &&
           surely_overlap(graph_, node_, points_.coordinates(), overlap, drift_, budget_);
  }

  bool is_sure(const Finding& finding) const {
    if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) return is_sure(*overlap);
    const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation);
    return hyperplane != nullptr && is_sure(finding.question, *hyperplane);
  }

  bool is_sure(const Question& question, const ErrorBounds& bounds) const {
    return is_sure(question, bounds.hyperplane, bounds.wrong) &&
           std::ranges::all_of(bounds.conflicts, [&](const Overlap& one) { return is_sure(one); });
  }

 private:
  const Graph& graph_;
  std::size_t node_;
  const Points& points_;
  Rational drift_;
  const Budget& budget_;
  Coordinates images_;
};

/// For points that may each move by `room`. Nothing if the band could close.
std::optional<Margin> widened(Margin margin, const Rational& room) {
  constexpr int digits = 20;
  const Rational lower = root_towards(Towards::below, margin.lower, digits) - 2 * room;
  const Rational upper = root_towards(Towards::above, margin.upper, digits) + 2 * room;
  if (lower <= 0) return std::nullopt;
  margin.lower = decimal_towards(Towards::below, lower * lower, digits);
  margin.upper = decimal_towards(Towards::above, upper * upper, digits);
  return margin;
}

/// How far a true value of any node up to this one can be from that of evaluate_nodes.
Rational largest_drift(const Graph& graph, std::size_t node, const Coordinates& inputs) {
  if (!graph.is_enclosed(node)) return Drift(graph, node).at(inputs);
  Rational largest = 0;
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    for (const auto& [least, most] : enclose_nodes(graph, inputs.point(row), node)) {
      for (std::size_t i = 0; i < least.size(); ++i)
        largest = std::max<Rational>(largest, most[i] - least[i]);
    }
  }
  return largest;
}

/// The values of a nonlinear node that are the same at two inputs, from those of its source.
std::vector<bool> surely_equal(const Node& node, const Coordinates& read,
                               const std::vector<bool>& same, const Rational& drift) {
  const Windows& windows = node.as<Nonlinear>()->windows;
  const auto* maximum = node.as<Maximum>();
  const Vector first = read.point(0);
  const Vector second = read.point(1);
  std::vector<bool> equal(node.width, true);
  for (std::size_t i = 0; i < node.width; ++i) {
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); ++m)
      equal[i] = equal[i] && same[windows[m]];
    if (equal[i] || maximum == nullptr) continue;
    const std::optional<Maximum::Winner> winner = maximum->sure_winner(i, first, drift);
    equal[i] = winner && winner == maximum->sure_winner(i, second, drift) &&
               (!winner->member || same[windows[*winner->member]]);
  }
  return equal;
}

}  // namespace

Rational keep_sure(const Graph& graph, std::size_t node, const Points& points,
                   std::vector<Finding>& findings, std::vector<std::optional<ErrorBounds>>& errors,
                   const Budget& budget) {
  Rational drift = Drift(graph, node).at(points.coordinates());
  if (drift == 0 || findings.empty()) return drift;
  const bool is_enclosed = graph.is_enclosed(node);
  // A checker's middles may differ from these by as much again.
  if (is_enclosed) drift *= 2;
  const Rational room = drift * graph[node].width;
  const Budget grace = budget.with_grace();
  std::size_t done = 0;
  try {
    const SureEvidence evidence(graph, node, points, drift, grace);
    for (; done < findings.size(); ++done) {
      Finding& finding = findings[done];
      if (!evidence.is_sure(finding)) finding = {finding.question, Undecided{}, {}};
      if (is_enclosed && finding.margin) finding.margin = widened(std::move(*finding.margin), room);
      if (errors.empty()) continue;
      const std::optional<ErrorBounds>& bounds = errors[done];
      if (bounds && !(finding.overlapping() && evidence.is_sure(finding.question, *bounds)))
        errors.clear();
    }
  } catch (const OutOfTime&) {
    for (; done < findings.size(); ++done)
      findings[done] = {findings[done].question, Undecided{}, {}};
    errors.clear();
  }
  return drift;
}

void keep_sure(const Graph& graph, std::size_t node, const Points& points,
               std::vector<Finding>& findings, const Budget& budget) {
  std::vector<std::optional<ErrorBounds>> none;
  if (!findings.empty()) keep_sure(graph, node, points, findings, none, budget);
}

Rational sure_ratio(const Graph& graph, std::size_t node, const Vector& first,
                    const Vector& second) {
  const Box one = enclose(graph, first, node);
  const Box other = enclose(graph, second, node);
  Rational square = 0;
  for (std::size_t k = 0; k < one.least.size(); ++k) {
    const Rational gap =
        std::max<Rational>({0, one.least[k] - other.most[k], other.least[k] - one.most[k]});
    square += gap * gap;
  }
  return decimal_towards(Towards::below, square / squared_distance(first, second), 20);
}

void shorten_ratios(Distortion& distortion) {
  distortion.smallest.ratio = decimal_towards(Towards::below, distortion.smallest.ratio, 12);
  distortion.largest.ratio = decimal_towards(Towards::above, distortion.largest.ratio, 12);
}

bool surely_collide(const Graph& graph, std::size_t node, const InputPair& pair) {
  const Coordinates both(std::vector<Vector>{pair.first, pair.second});
  const std::vector<Coordinates> values = evaluate_nodes(graph, both, node);
  const Rational drift = largest_drift(graph, node, both);
  std::vector<std::vector<bool>> same;
  // Whether a node's listed values are its true ones.
  std::vector<bool> is_exact;
  for (std::size_t v = 0; v <= node; ++v) {
    const Node& own = graph[v];
    const auto* sum = own.as<Affine>();
    is_exact.push_back(
        (sum == nullptr || sum->doubt == 0) && own.as<EnclosedOperation>() == nullptr &&
        std::ranges::all_of(own.sources(), [&](std::size_t u) -> bool { return is_exact[u]; }));
    std::vector<bool> equal(own.width, true);
    if (is_exact.back()) {
      for (std::size_t i = 0; i < own.width; ++i)
        equal[i] = values[v].numerator(0, i) == values[v].numerator(1, i);
    } else if (const auto* operation = own.as<Nonlinear>()) {
      equal = surely_equal(own, values[operation->source], same[operation->source], drift);
    }
    for (const Operand& operand : own.operands()) {
      for (std::size_t i = 0; i < own.width && !is_exact.back(); ++i) {
        operand.map.for_row(i, [&](std::size_t j, std::size_t /*place*/) {
          if (!same[operand.node][j]) equal[i] = false;
        });
      }
    }
    same.push_back(std::move(equal));
  }
  return std::ranges::count(same.back(), false) == 0;
}

}  // namespace hullproof
