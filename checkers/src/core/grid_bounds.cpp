#include "grid_bounds.hpp"

#include <algorithm>
#include <utility>

#include "exact_bounds.hpp"
#include "grid_pass.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

std::shared_ptr<const GridValues> summarised(GridValues values) {
  spend(values.ends.size());
  values.live.resize(values.ends.size());
  Int128 sum = 0;
  for (std::uint8_t* live = values.live.data(); const auto& [lower, upper] : values.ends) {
    const std::int64_t reach = std::max<std::int64_t>({-lower, upper, 0});
    *live++ = reach > 0 ? 1 : 0;
    sum += reach;
  }
  values.reach = sum;
  return std::make_shared<const GridValues>(std::move(values));
}

/// `least` is a lower bound of the value, or else of its negative.
void move_end(Ends& t, bool lower, Int128 least) {
  (lower ? t.lower : t.upper) =
      static_cast<std::int64_t>(std::clamp<Int128>(lower ? least : -least, t.lower, t.upper));
}

}  // namespace

GridBounds::GridBounds(const Problem& problem, const Grid& grid)
    : problem_(&problem), grid_(&grid) {
  bound_next();
}

Rational GridBounds::largest_reach() const {
  std::int64_t largest = 0;
  for (const auto& node : nodes_) {
    spend(node->ends.size());
    for (const auto& [lower, upper] : node->ends) largest = std::max({largest, -lower, upper});
  }
  return value_of(largest);
}

std::shared_ptr<const GridValues> GridBounds::first_bounds(std::size_t v) const {
  return summarised(
      problem_->graph[v].visit([&](const auto& op) { return op.first_bounds(*this); }));
}

void GridBounds::append(GridValues values) { nodes_.push_back(summarised(std::move(values))); }

void GridBounds::bound_next() {
  nodes_.push_back(first_bounds(bounded()));
  if (!problem_->graph[bounded() - 1].encloses) return;
  memos_.resize(bounded());
  memos_.back() = std::make_shared<Memo>();
}

void GridBounds::replace(std::size_t node, std::vector<Ends> ends) {
  spend(bounded());
  nodes_[node] = summarised({std::move(ends), of(node).errors});
  for (std::size_t v = node + 1; v < bounded(); ++v) {
    if (bounded_node(problem_->graph, v) == node) nodes_[v] = first_bounds(v);
  }
  for (std::size_t v = node; v < memos_.size(); ++v) {
    const std::optional<std::size_t>& source = problem_->graph[v].encloses;
    if (!source || (v != node && bounded_node(problem_->graph, *source) != node)) continue;
    const std::shared_ptr<Memo> stale = std::exchange(memos_[v], std::make_shared<Memo>());
    const std::lock_guard lock(stale->mutex);
    memos_[v]->kept = stale->kept;
  }
}

void GridBounds::tighten(std::size_t node, SomeEnds chosen) {
  if (chosen.empty()) return;
  // The channels of one position of a convolution come together, since they share a window.
  std::uint32_t area = 1;
  if (const Affine* sum = problem_->graph[node].as<Affine>()) {
    for (const Operand& operand : sum->operands)
      area = std::max<std::uint32_t>(area, operand.map->as_convolution().output_area());
  }
  if (area > 1) std::ranges::stable_sort(chosen, {}, [&](std::uint32_t k) { return k / 2 % area; });
  const std::vector<Int128> least = least_of_ends(*this, node, chosen);
  std::vector<Ends> ends = of(node).ends;
  for (std::size_t k = 0; k < least.size(); ++k)
    move_end(ends[chosen[k] / 2], chosen[k] % 2 == 0, least[k]);
  replace(node, std::move(ends));
}

void GridBounds::tighten(const Step& step) {
  std::vector<Ends> ends = of(step.node).ends;
  move_end(ends[step.first], step.weights[0] > 0, pull_back(*this, step).least);
  replace(step.node, std::move(ends));
}

bool GridBounds::crosses(const Step& step) const {
  const auto [lower, upper] = of(step.node).ends[step.first];
  return pull_back(*this, step).least > (step.weights[0] > 0 ? upper : -lower);
}

int GridBounds::sign_of_least(const Step& step) const {
  const Int128 least = pull_back(*this, step).least;
  return least > 0 ? 1 : least == 0 ? 0 : -1;
}

int GridBounds::exact_sign_of_least(const Step& step) const {
  spend(bytes() * 16);
  ExactBounds exact(*problem_);
  exact.dropped = dropped;
  std::vector<Interval> box = exact.of(0).ends;
  for (std::size_t j = 0; j < box.size(); ++j) {
    box[j] = {std::clamp(value_of(of(0).ends[j].lower), box[j].lower, box[j].upper),
              std::clamp(value_of(of(0).ends[j].upper), box[j].lower, box[j].upper)};
  }
  exact.replace(0, std::move(box));
  for (std::size_t v = 1; v < bounded(); ++v) {
    if (problem_->graph[v].follows) {
      exact.bound_next();
      continue;
    }
    std::vector<Interval> ends;
    std::vector<Rational> errors;
    for (const auto& [lower, upper] : of(v).ends)
      ends.push_back({value_of(lower), value_of(upper)});
    for (std::size_t i = 0; of(v).errors && i < ends.size(); ++i)
      errors.push_back(value_of((*of(v).errors)[i]));
    exact.append({std::move(ends), errors_of(std::move(errors))});
  }
  return exact.sign_of_least(step);
}

void GridBounds::narrow(const Step& step) {
  const PulledForm form = pull_back(*this, step);
  if (form.weights.empty()) return;
  const Int128 room = scaled_up(std::max<Int128>(-form.least, 0), -form.exponent);
  std::vector<Ends> ends = of(0).ends;
  for (const auto& [j, w] : form.weights) {
    const Int128 width = room / std::abs(w) + 1;
    move_end(ends[j], w < 0, w < 0 ? ends[j].upper - width : -ends[j].lower - width);
  }
  replace(0, std::move(ends));
}

void GridBounds::split(Place place, const std::optional<Rational>& at, bool upper_side) {
  std::vector<Ends> ends = of(place.node).ends;
  auto& [lower, upper] = ends[place.unit];
  const Int128 wanted = at ? scaled_down(*at, grid_->bits) : (lower + upper) >> 1;
  const std::int64_t cut = fitted(wanted, wanted).lower;
  for (std::int64_t* end : {&lower, &upper})
    *end = upper_side ? std::max(*end, cut) : std::min(*end, cut);
  replace(place.node, std::move(ends));
}

double GridBounds::bytes() const {
  double sum = dropped.bytes();
  for (const auto& node : nodes_) sum += 128 + 16.0 * node->ends.size();
  for (std::size_t v = 0; v < memos_.size(); ++v) sum += memos_[v] ? 256.0 * of(v).ends.size() : 0;
  return sum;
}

}  // namespace hullproof_check
