#include "grid_bounds.hpp"

#include <algorithm>

#include "exact_bounds.hpp"
#include "grid_forms.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

GridBounds::Ends fitted(Int128 lower, Int128 upper) {
  require_on_grid(-grid_limit < lower && upper < grid_limit);
  return {static_cast<std::int64_t>(lower), static_cast<std::int64_t>(upper)};
}

auto no_errors() { return std::make_shared<const std::vector<std::int64_t>>(); }

}  // namespace

GridBounds::GridBounds(const Problem& problem, const Grid& grid)
    : problem_(&problem), grid_(&grid), ends_(1), errors_{no_errors()} {
  for (const auto& [lower, upper] : problem.region.box) {
    ends_[0].push_back(
        fitted(scaled_down(lower, grid.bits), -scaled_down(Rational(-upper), grid.bits)));
  }
  summarise(0);
}

void GridBounds::summarise(std::size_t node) {
  const Graph& graph = problem_->graph;
  summaries_.resize(bounded());
  for (std::size_t v = node; v < bounded(); ++v) {
    if (v != node && bounded_node(graph, v) != node) continue;
    const std::vector<Ends>& ends = ends_[bounded_node(graph, v)];
    const bool rectifier = graph[v].rectifies.has_value();
    const bool has_kinks = rectifier && !graph[*graph[v].rectifies].rectifies;
    auto summary = std::make_shared<Summary>();
    summary->live.reserve(ends.size());
    for (std::uint32_t i = 0; i < ends.size(); ++i) {
      const auto [lower, upper] = ends[i];
      const std::int64_t reach = rectifier ? upper : std::max(-lower, upper);
      if (reach <= 0) continue;
      summary->live.push_back(i);
      summary->reach += reach;
      if (has_kinks && lower < 0)
        summary->kinks.emplace_back(i, (Int128{upper} << 30) / (upper - lower));
    }
    spend(ends.size());
    summaries_[v] = std::move(summary);
  }
  spend(bounded());
}

Int128 GridBounds::slack(std::size_t node) const {
  Int128 sum = 1;
  for (const GridOperand& operand : grid_->nodes[node]->operands) {
    if (operand.rounded) sum += scaled_up(summary(operand.node).reach, operand.exponent - 1);
    require_on_grid(sum < grid_limit);
  }
  return sum;
}

Int128 GridBounds::underflow(const GridNode& node, std::size_t k) const {
  const int tiny = 1 - static_cast<int>(problem_->floats.value().top);
  Int128 sum = scaled_up(8 * k, tiny + grid_->bits);
  for (const GridOperand& operand : node.operands) {
    sum += scaled_up(8 * k * Int128{operand.terms}, tiny + grid_->bits + 30 + operand.exponent) +
           scaled_up(8 * k * summary(operand.node).reach, tiny);
  }
  return sum;
}

Int128 GridBounds::doubt(const Node& node) const {
  if (node.doubt == 0) return 0;
  std::int64_t largest = 0;
  for (const std::vector<Ends>& earlier : ends_) {
    spend(earlier.size());
    for (const auto& [lower, upper] : earlier) largest = std::max({largest, -lower, upper});
  }
  return -scaled_down(times(-node.doubt, 1 + (Rational(largest) >> grid_->bits)), grid_->bits);
}

void GridBounds::bound_next() {
  const std::size_t v = bounded();
  const Node& node = problem_->graph[v];
  const GridNode& rounded = *grid_->nodes[v];
  const std::optional<Floats>& floats = problem_->floats;
  std::size_t k = node.roundings.value_or(0);
  const bool errs = floats && k > 0;
  for (const GridOperand& operand : rounded.operands) k += operand.terms;
  const Int128 gamma = errs ? -scaled_down(Rational(-floats->gamma(k)), 62) : 0;
  const Int128 least_error = (errs ? underflow(rounded, k) : 0) + doubt(node);
  const Int128 own_slack = slack(v);

  struct Sums {
    Int128 lower, upper, size;
  };
  std::vector<Sums> sums;
  for (const std::int64_t b : rounded.bias)
    sums.push_back({b - own_slack, b + own_slack, std::abs(b) + own_slack});
  for (const GridOperand& operand : rounded.operands) {
    std::vector<Ends> x;
    for (std::size_t j = 0; j < operand.map->columns(); ++j) x.push_back(at(operand.node, j));
    for (std::size_t i = 0; i < sums.size(); ++i) {
      spend(4.0 * operand.map->stored(i) + 16);
      Sums row = {0, 0, 0};
      operand.map->for_row(i, [&](std::size_t j, std::size_t place) {
        const Int128 w = operand.weights[place];
        row.lower += w * (w > 0 ? x[j].lower : x[j].upper);
        row.upper += w * (w > 0 ? x[j].upper : x[j].lower);
        if (errs) row.size += (w > 0 ? w : -w) * std::max(-x[j].lower, x[j].upper);
      });
      sums[i].lower += scaled_down(row.lower, operand.exponent);
      sums[i].upper += scaled_up(row.upper, operand.exponent);
      sums[i].size += scaled_up(row.size, operand.exponent);
    }
  }
  std::vector<Ends>& ends = ends_.emplace_back();
  auto errors = std::make_shared<std::vector<std::int64_t>>();
  for (const auto& [lower, upper, size] : sums) {
    // A size within the grid is far from overflow in any precision.
    require_on_grid(size < grid_limit);
    const Int128 error = scaled_up(gamma * size, -62) + least_error;
    ends.push_back(fitted(lower - error, upper + error));
    if (errs || node.doubt != 0) errors->push_back(static_cast<std::int64_t>(error));
  }
  errors_.push_back(std::move(errors));
  summarise(v);
}

void GridBounds::move_end(std::size_t node, std::size_t unit, bool lower, Int128 least) {
  Ends& t = ends_[node][unit];
  (lower ? t.lower : t.upper) =
      static_cast<std::int64_t>(std::clamp<Int128>(lower ? least : -least, t.lower, t.upper));
}

void GridBounds::tighten(std::size_t node, bool all) {
  Indices units;
  for (std::uint32_t i = 0; i < ends_[node].size(); ++i) {
    if ((all || ends_[node][i].lower < 0) && ends_[node][i].upper > 0) units.push_back(i);
  }
  spend(64.0 + ends_[node].size());
  if (units.empty()) return;
  const std::vector<Int128> least = least_of_both_signs(*this, node, units);
  for (std::size_t k = 0; k < least.size(); ++k) move_end(node, units[k / 2], k % 2 == 0, least[k]);
  summarise(node);
}

void GridBounds::tighten(const Step& step) {
  move_end(step.node, step.first, step.weights[0] > 0, pull_back(*this, step).least);
  summarise(step.node);
}

bool GridBounds::crosses(const Step& step) const {
  const auto [lower, upper] = ends_[step.node][step.first];
  return pull_back(*this, step).least > (step.weights[0] > 0 ? upper : -lower);
}

int GridBounds::sign_of_least(const Step& step) const {
  const Int128 least = pull_back(*this, step).least;
  return least > 0 ? 1 : least == 0 ? 0 : -1;
}

int GridBounds::exact_sign_of_least(const Step& step) const {
  spend(bytes() * 16);
  ExactBounds exact(*problem_);
  const auto value = [&](std::int64_t steps) { return Rational(Rational(steps) >> grid_->bits); };
  for (std::size_t j = 0; j < ends_[0].size(); ++j) {
    const Interval box = exact.bounds[0][j];
    exact.bounds[0][j] = {std::clamp(value(ends_[0][j].lower), box.lower, box.upper),
                          std::clamp(value(ends_[0][j].upper), box.lower, box.upper)};
  }
  for (std::size_t v = 1; v < bounded(); ++v) {
    exact.bounds.emplace_back();
    exact.errors.emplace_back();
    for (const auto& [lower, upper] : ends_[v])
      exact.bounds[v].push_back({value(lower), value(upper)});
    for (const std::int64_t error : errors(v)) exact.errors[v].push_back(value(error));
  }
  return exact.sign_of_least(step);
}

void GridBounds::narrow(const Step& step) {
  const PulledForm form = pull_back(*this, step);
  if (std::ranges::count(form.weights, 0) == std::ssize(form.weights)) return;
  const Int128 room = scaled_up(std::max<Int128>(-form.least, 0), -form.exponent);
  for (std::size_t j = 0; j < form.weights.size(); ++j) {
    const std::int64_t w = form.weights[j];
    if (w == 0) continue;
    const Int128 width = room / std::abs(w) + 1;
    move_end(0, j, w < 0, w < 0 ? ends_[0][j].upper - width : -ends_[0][j].lower - width);
  }
  summarise(0);
}

void GridBounds::split(Place place, const std::optional<Rational>& at, bool upper_side) {
  auto& [lower, upper] = ends_[place.node][place.unit];
  const Int128 wanted = at ? scaled_down(*at, grid_->bits) : (lower + upper) >> 1;
  const std::int64_t cut = fitted(wanted, wanted).lower;
  for (std::int64_t* end : {&lower, &upper})
    *end = upper_side ? std::max(*end, cut) : std::min(*end, cut);
  summarise(place.node);
}

double GridBounds::bytes() const {
  double sum = 0;
  for (const std::vector<Ends>& node : ends_) sum += 128 + 24.0 * node.size();
  return sum;
}

}  // namespace hullproof_check
