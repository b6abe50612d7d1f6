#include "run_errors.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// The sum of the shares. Each is rounded down by less than 1 in the last place.
Words merged(const std::vector<ErrorForm::Share>& shares) {
  Words form{std::vector<std::int64_t>(shares[0].sums.size()), std::numeric_limits<int>::min()};
  for (const auto& [sums, exponent] : shares) {
    Int128 most = 0;
    for (const Int128 sum : sums) most |= sum < 0 ? -sum : sum;
    if (most == 0) continue;
    const long bits = bits_of(from_machine(most)) + bits_of(Integer(shares.size() - 1));
    form.exponent = std::max(form.exponent, exponent + bits - word_bits);
  }
  for (const auto& [sums, exponent] : shares) {
    const long cut = std::clamp(form.exponent - exponent, -word_bits, 127L);
    for (std::size_t j = 0; j < sums.size(); ++j) {
      form.cells[j] += static_cast<std::int64_t>(cut >= 0 ? sums[j] >> cut : sums[j] << -cut);
    }
  }
  return form;
}

}  // namespace

Words words_of(const std::vector<Integer>& numerators, const Integer& denominator) {
  std::size_t bits = 0;
  for (const Integer& value : numerators) bits = std::max(bits, bits_of(value));
  Words rounded{{}, static_cast<long>(bits - bits_of(denominator)) + 1 - word_bits};
  for (const Integer& value : numerators) {
    rounded.cells.push_back(sgn(value) *
                            ceiling_of(abs(value), -rounded.exponent, denominator).get_si());
  }
  return rounded;
}

Int128* ErrorForm::add_share(std::size_t node, long exponent) {
  const std::size_t width = graph_[node].width;
  spend(256 + 8.0 * width);
  return pending[node].emplace_back(Share{std::vector<Int128>(width), exponent}).sums.data();
}

ErrorPass::ErrorPass(const Graph& graph, const Floats& floats, const std::vector<std::any>& by_node,
                     const std::vector<Matrix>& values)
    : prepared(by_node), digits(floats.digits), top(floats.top), graph_(graph), values_(values) {}

bool ErrorPass::is_finite(const Integer& bound) const {
  return std::cmp_less_equal(bits_of(bound), point() + top);
}

Integer ErrorPass::one_rounding(const Integer& magnitude) const {
  return magnitude == 0 ? magnitude : ceiling_of(magnitude, -digits) + (Integer(2) << digits);
}

void ErrorPass::start(std::size_t v) {
  const std::size_t width = graph_[v].width;
  spend(dot_steps(16.0 * width, point() + (is_known(v) ? values_[v].bits() : 0), 1));
  const std::vector<Integer> zeros(width);
  bounds.push_back({zeros, zeros, zeros});
  for (const auto& [i, value] : is_known(v) ? values_[v].entries(0) : Entries())
    bounds[v].magnitudes[i] = ceiling_of(abs(value), point(), values_[v].denominator());
}

std::optional<std::vector<Rational>> ErrorPass::run(const std::vector<Tightening>& tightenings) {
  auto next = tightenings.begin();
  for (std::size_t v = 0;; ++v) {
    start(v);
    if (!graph_[v].visit([&](const auto& op) { return op.bound_errors(*this, v); }))
      return std::nullopt;
    Bounds& own = bounds[v];
    kept.emplace_back().local = words_of(own.local);
    for (; next != tightenings.end() && next->node == v; ++next) {
      for (const std::uint32_t unit : next->units)
        own.errors[unit] = std::min(own.errors[unit], followed(v, unit, next->from));
    }
    std::vector<Integer> reach = own.magnitudes;
    for (std::size_t i = 0; i < reach.size(); ++i) {
      if (!is_finite(reach[i] += own.errors[i])) return std::nullopt;
      kept[v].total += own.errors[i];
    }
    kept[v].reach = words_of(reach);
    kept[v].errors = words_of(own.errors);
    if (v + 1 < graph_.size()) continue;
    std::vector<Rational> errors;
    for (std::size_t i = 0; i < reach.size(); ++i)
      errors.emplace_back(Rational(own.errors[i] + one_rounding(reach[i])) >> point());
    return errors;
  }
}

Integer ErrorPass::followed(std::size_t last, std::size_t unit, std::size_t from) const {
  ErrorForm form(graph_);
  form.add_share(last, 0)[unit] = 1;
  Integer total = 0;
  for (; !form.pending.empty(); form.pending.erase(form.pending.begin())) {
    const std::size_t v = form.pending.begin()->first;
    const std::vector<ErrorForm::Share>& shares = form.pending.begin()->second;
    form.own = merged(shares);
    const Words& charged = v <= from ? kept[v].errors : kept[v].local;
    Int128 sum = 0;
    for (std::size_t i = 0; i < graph_[v].width; ++i)
      sum += Int128{std::abs(form.own.cells[i])} * charged.cells[i];
    total += ceiling_of(from_machine(sum), form.own.exponent + charged.exponent) +
             ceiling_of(kept[v].total * shares.size(), form.own.exponent);
    if (v > from) graph_[v].visit([&](const auto& op) { op.follow_errors(*this, v, form); });
  }
  return total;
}

RunErrors::RunErrors(const Graph& graph, Floats floats)
    : graph_(graph), floats_(std::move(floats)), prepared_(graph.size()) {
  for (std::size_t v = 0; v < graph.size(); ++v) {
    graph[v].visit([&](const auto& op) {
      if constexpr (requires { op.for_runs(); }) prepared_[v] = op.for_runs();
    });
  }
}

std::optional<std::vector<Rational>> RunErrors::at(
    const std::vector<Matrix>& values, const std::vector<Tightening>& tightenings) const {
  return ErrorPass(graph_, floats_, prepared_, values).run(tightenings);
}

}  // namespace hullproof_check
