#include "grid_pass.hpp"
#include "ball.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace hullproof_check {
namespace {

/// The exponent of a form that has nothing left.
constexpr int nothing = -(1 << 20);

}  // namespace

template <std::size_t L>
Share<L>& GridPass<L>::start(const GridBounds& bounds, std::size_t node, int exponent) {
  bounds_ = &bounds;
  if (shares_.size() <= node) shares_.resize(node + 1);
  counts_.assign(node + 1, 0);
  totals = {};
  work = 0;
  Share<L>& form = add_share(node);
  form.exponents.fill(exponent);
  return form;
}

template <std::size_t L>
void GridPass<L>::run(const Step& step, std::size_t forms) {
  run(step, forms, [this](std::size_t v) {
    bounds_->problem().graph[v].visit([&](const auto& op) { op.pull_back(*this, v); });
  });
}

template <std::size_t L>
void GridPass<L>::run(const Step& step, std::size_t forms,
                      const std::function<void(std::size_t)>& rule) {
  step_ = &step;
  for (std::size_t v = step.node + 1; v-- > 0;) {
    if (counts_[v] == 0) add_share(v).exponents.fill(nothing);
    gather(v);
    rule(v);
  }
  spend(work * std::max(forms, L / 2) / 16);
}

template <std::size_t L>
Share<L>& GridPass<L>::add_share(std::size_t node) {
  const std::size_t width = bounds_->problem().graph[node].width;
  if (shares_[node].size() == counts_[node]) {
    require_room(L * (counts_[node] + 1.0) * width / 8, 1);
    shares_[node].emplace_back();
  }
  Share<L>& share = shares_[node][counts_[node]++];
  share.reset(width);
  work += 256;
  return share;
}

template <std::size_t L>
Share<L>& GridPass<L>::hand_on(std::size_t v, std::size_t node) {
  Share<L>& share = add_share(node);
  std::swap(share, coefficients(v));
  return share;
}

/// Sums what the later nodes have passed to v, each share rounded and charged.
template <std::size_t L>
void GridPass<L>::gather(std::size_t v) {
  const std::span<Share<L>> shares(shares_[v].data(), counts_[v]);
  Share<L>& sum = shares[0];
  if (v + 1 == bounds_->problem().graph.size()) return;
  std::array<int, L> exponents;
  exponents.fill(nothing);
  std::array<int, L> rounded = {};
  std::array<std::size_t, L> count = {};
  norms_.clear();
  for (const Share<L>& share : shares) {
    const std::array<Int128, L>& norms = norms_.emplace_back(norms_of(share));
    work += 2.0 * share.size();
    for (std::size_t l = 0; l < L; ++l) {
      if (norms[l] == 0) continue;
      ++count[l];
      exponents[l] =
          std::max(exponents[l], share.exponents[l] + static_cast<int>(digits_of(norms[l])));
    }
  }
  // Shares that are 0 do not count, so a form's bound does not depend on the other lanes.
  for (std::size_t l = 0; l < L; ++l) {
    if (count[l] > 0) exponents[l] += static_cast<int>(std::bit_width(count[l] - 1)) - 30;
  }
  // A change is a multiple of 2^−30, and must fit 30 bits beside the coefficients.
  for (const Step::Change& change : step_->changes) {
    if (change.place.node != v) continue;
    exponents[0] = std::max(exponents[0], static_cast<int>(bits_of(change.amount)) - 60);
  }
  for (std::size_t m = 0; m < shares.size(); ++m) {
    for (std::size_t l = 0; l < L; ++l) {
      rounded[l] += norms_[m][l] != 0 && shares[m].exponents[l] < exponents[l] ? 1 : 0;
    }
    rescale(shares[m], exponents);
    if (m == 0) continue;
    for (std::size_t k = 0; k < shares[m].size(); ++k) {
      const Lanes<L> more = shares[m].values[k];
      Lanes<L>& own = sum[shares[m].unit(k)];
      for (std::size_t l = 0; l < L; ++l) own[l] += more[l];
    }
  }
  for (std::size_t l = 0; l < L; ++l) {
    if (rounded[l] > 0) totals[l] -= scaled_up(rounded[l] * bounds_->of(v).reach, exponents[l] - 1);
  }
}

template <std::size_t L>
const std::vector<std::int64_t>& GridPass<L>::given_slopes(std::size_t v, std::size_t places) {
  slopes_.clear();
  for (const auto& [place, slope] : step_->slopes) {
    if (place.node != v) continue;
    slopes_.resize(places, -1);
    slopes_[place.unit] = slope * (std::int64_t{1} << 30) / slope_steps;
  }
  work += 16.0 * step_->slopes.size() + slopes_.size();
  return slopes_;
}

template <std::size_t L>
std::vector<GridChange> GridPass<L>::changes_at(std::size_t v) {
  std::vector<GridChange> changes;
  for (const auto& [place, amount, replaces] : step_->changes) {
    if (place.node != v) continue;
    const Int128 scaled = scaled_down(Rational(amount), -30 - coefficients(v).exponents[0]);
    changes.push_back({place.unit, static_cast<std::int64_t>(scaled), replaces});
  }
  work += 16.0 * step_->changes.size();
  std::ranges::sort(changes, {}, &GridChange::place);
  return changes;
}

template class GridPass<1>;
template class GridPass<wide>;

PulledForm pull_back(const GridBounds& bounds, const Step& step) {
  thread_local GridPass<1> pass;
  const bool of_cases = step.node + 1 == bounds.problem().graph.size();
  Share<1>& form = pass.start(bounds, step.node, of_cases ? -30 : 0);
  Integer sum = 0;
  for (const Integer& weight : step.weights) sum += abs(weight);
  require_on_grid(sum <= 1 << 30);
  for (std::size_t k = 0; k < step.weights.size(); ++k)
    form[step.first + k][0] = of_cases ? step.weights[k].get_si() : sgn(step.weights[k]);
  pass.run(step);
  const Share<1>& remainder = pass.coefficients(0);
  PulledForm pulled{pass.totals[0], {}, remainder.exponents[0]};
  for (std::size_t k = 0; k < remainder.size(); ++k) {
    if (remainder.values[k][0] != 0)
      pulled.weights.emplace_back(remainder.unit(k), remainder.values[k][0]);
  }
  return pulled;
}

std::vector<Int128> least_of_ends(const GridBounds& bounds, std::size_t node, const Indices& ends) {
  std::vector<Int128> least(ends.size());
  const auto run = [&](std::size_t begin, std::size_t end) {
    thread_local GridPass<wide> pass;
    for (std::size_t first = begin; first < end; first += wide) {
      Share<wide>& form = pass.start(bounds, node, 0);
      const std::size_t count = std::min(wide, end - first);
      for (std::size_t l = 0; l < count; ++l)
        form[ends[first + l] / 2][l] = ends[first + l] % 2 == 0 ? 1 : -1;
      pass.run({node}, count);
      std::copy_n(pass.totals.begin(), count, &least[first]);
    }
  };
  // A pass through a wide input takes longer than the start of a thread.
  if (ends.size() > 16 * wide || bounds.of(0).ends.size() > 2'000) {
    for_blocks(ends.size(), wide * (1 + ends.size() / 1024), run);
  } else {
    run(0, ends.size());
  }
  return least;
}

}  // namespace hullproof_check
