#include "hullproof/engine/float_problem.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

namespace hullproof {
namespace {

Node node_of_cases(const Graph& graph, const std::vector<Case>& cases) {
  std::size_t count = 0;
  for (const Case& one : cases) count += one.size();
  std::vector<Unit> of_outputs(count);
  std::vector<Unit> of_inputs(count);
  Affine sides{{}, Vector(count)};
  for (std::size_t i = 0; const Case& one : cases) {
    for (const Inequality& inequality : one) {
      of_outputs[i].terms = inequality.outputs;
      of_inputs[i].terms = inequality.inputs;
      sides.bias.edit()[i++] = inequality.bias;
    }
  }
  sides.operands.push_back({graph.last(), {of_outputs, graph.outputs()}});
  if (std::ranges::any_of(of_inputs, [](const Unit& unit) { return !unit.terms.empty(); })) {
    sides.operands.push_back({0, {of_inputs, graph.inputs()}});
  }
  return {std::move(sides), "cases", count};
}

}  // namespace

FloatProblem::FloatProblem(const Graph& network, const FloatGraph& floats,
                           const Region& given_region, const std::vector<Case>& given_cases,
                           std::optional<Precision> of_runs, double given_caution)
    : FloatGraph(floats),
      graph(network),
      region(given_region),
      cases(given_cases),
      precision(of_runs),
      caution(given_caution),
      least(doubles_of(region.box.least)),
      most(doubles_of(region.box.most)),
      radius(region.radius.get_d()),
      scales(doubles_of(region.scales)),
      floats_(floats),
      offsets_{0},
      place_offsets_{0},
      starts_{0} {
  scales.resize(inputs(), 1);
  add(node_of_cases(graph, cases));
  for (const Case& one : cases) starts_.push_back(starts_.back() + one.size());
  for (std::uint32_t j = 0; j < inputs(); ++j) {
    if (least[j] < most[j]) free_inputs_.push_back(j);
  }
  rounded_shares_.resize(size());
  feeds_enclosed_.resize(size());
  for (std::size_t v = 0; v < size(); ++v) {
    const FloatNode& node = (*this)[v];
    const Nonlinear* own = node.nonlinear;
    offsets_.push_back(offsets_.back() + node.width);
    place_offsets_.push_back(place_offsets_.back() + (v == 0           ? inputs()
                                                      : own != nullptr ? own->windows.members()
                                                                       : 0));
    for (const FloatOperand& operand : node.operands) ++rounded_shares_[operand.node];
    if (own != nullptr && own->mixes_members()) ++rounded_shares_[own->source];
    if (node.enclosed == nullptr) continue;
    // Its lines, and its changes.
    rounded_shares_[own->source] += 2;
    feeds_enclosed_[bounded_node(own->source)] = true;
  }
  find_relaxed_nodes();
  find_needed_values();
  if (!region.has_shape()) return;
  const Coordinates& points = region.hull.value();
  ScaledVector cells{{}, points.denominator()};
  for (std::size_t row = 0; row < points.size(); ++row)
    std::ranges::move(points.numerators(row), std::back_inserter(cells.numerators));
  const Weights coordinates(std::move(cells));
  points_ = coordinates.doubles();
  hull_.emplace(LinearMap::of_matrix(points.size(), inputs(), coordinates, false));
}

/// A rectifier needs only the values that may have either sign. Any other operation needs all,
/// but for those that a rectifier before or after it takes to 0.
void FloatProblem::find_relaxed_nodes() {
  const auto rectifier = [&](std::size_t v) { return graph[v].as<Rectifier>(); };
  std::map<std::size_t, Scope> scopes;
  for (std::size_t v = 1; v < top(); ++v) {
    if ((*this)[v].nonlinear == nullptr) continue;
    const bool is_rectified =
        (*this)[v].maximum != nullptr && v < graph.last() && rounded_shares_[v] == 0;
    Scope scope = rectifier(v) != nullptr ? Scope::unstable
                  : is_rectified          ? Scope::positive
                                          : Scope::all;
    std::size_t source = (*this)[v].nonlinear->source;
    for (; rectifier(source) != nullptr; source = rectifier(source)->source)
      scope = std::min(scope, Scope::positive);
    if (source > 0) scopes[source] = std::max(scopes[source], scope);
  }
  relaxed_.assign(scopes.begin(), scopes.end());
}

void FloatProblem::find_needed_values() {
  // In a narrow node there is little to save.
  constexpr std::size_t wide = 1'000;
  needed_.resize(size());
  const auto is_wide = [&](const auto& own) { return (*this)[own.first].width >= wide; };
  if (std::ranges::none_of(relaxed_, is_wide)) return;
  std::vector<bool> is_whole(size());
  std::vector<Batch<float>> reached(size());
  const auto rows_of = [&](std::size_t v) -> Batch<float>& {
    if (reached[v].width() == 0) reached[v].reset((*this)[v].width, 1);
    return reached[v];
  };
  for (std::size_t v = top(); v > 0; --v) {
    const FloatNode& node = (*this)[v];
    if (v == top()) rows_of(v).in_order();
    // Values that are left to intervals grow from node to node, and the checker's charges with
    // them. So they are spared only where they are most of a node.
    is_whole[v] = v < top() && (is_whole[v] || 3 * rows_of(v).rows().size() > node.width);
    const auto hands_all = [&](std::size_t source, bool anyway = false) {
      is_whole[source] = is_whole[source] || anyway || is_whole[v];
      return is_whole[source];
    };
    for (const FloatOperand& operand : node.operands) {
      if (!hands_all(operand.node)) operand.add_transposed(rows_of(v), {}, rows_of(operand.node));
    }
    const Nonlinear* own = node.nonlinear;
    if (own != nullptr && !hands_all(own->source, node.enclosed != nullptr)) {
      for (const std::uint32_t i : rows_of(v).rows()) {
        for (std::size_t m = own->windows.first(i); m < own->windows.first(i + 1); ++m)
          rows_of(own->source).edit(own->windows[m]);
      }
    }
    for (std::size_t i = 0; !is_whole[v] && i < node.width; ++i)
      needed_[v].push_back(rows_of(v).is_on(i));
    reached[v] = {};
  }
}

std::size_t FloatProblem::bounded_node(std::size_t v) const {
  while ((*this)[v].nonlinear != nullptr && (*this)[v].nonlinear->follows_source())
    v = (*this)[v].nonlinear->source;
  return v;
}

double FloatProblem::largest_input() const {
  return std::max(-std::ranges::min(least), std::ranges::max(most));
}

double FloatProblem::largest_value() const {
  double largest = largest_input();
  for (std::size_t v = 0; v < size(); ++v) {
    for (const double bias : (*this)[v].bias) largest = std::max(largest, std::abs(bias));
  }
  return largest;
}

bool FloatProblem::is_moderate() const {
  const auto fits = [](const FloatOperand& operand) {
    return operand.largest == 0 || (operand.largest > 0x1p-900 && operand.largest < moderate);
  };
  // The checker's sums have 39 bits more than its bounds, for a ball that reaches past the range.
  if (region.has_shape() && !(radius * std::ranges::max(scales) <= 0x1p30 * largest_input()))
    return false;
  for (std::size_t v = 0; v < size(); ++v) {
    if (!std::ranges::all_of((*this)[v].operands, fits)) return false;
  }
  return largest_value() < moderate;
}

bool FloatProblem::has_box_of_doubles() const { return largest_input() < DBL_MAX / 4; }

std::size_t FloatProblem::case_of(std::size_t value) const {
  return std::ranges::upper_bound(starts_, value) - starts_.begin() - 1;
}

}  // namespace hullproof
