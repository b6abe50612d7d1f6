// A form's coefficients at a node are integers times one power of two, with magnitudes that sum to
// less than 2^31. Products with weights then fit 64 bits, and are rounded again at the next node.
#include "grid_forms.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "lanes.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

/// Coefficients of L forms at one node. Only those of `units` count.
template <std::size_t L>
struct Share {
  std::vector<Lanes<L>> values;
  Indices units;
  std::array<int, L> exponents;
};

/// The exponent of a form that has nothing left.
constexpr int nothing = -(1 << 20);

template <std::size_t L>
HULLPROOF_CHECK_WIDE std::array<Int128, L> norms_of(const Share<L>& share) {
  Lanes<L> high = {};
  Lanes<L> low = {};
  for (const std::uint32_t i : share.units) {
#pragma GCC unroll 1
    for (std::size_t l = 0; l < L; ++l) {
      const std::uint64_t magnitude = std::abs(share.values[i][l]);
      high[l] += magnitude >> 32;
      low[l] += magnitude & 0xFFFFFFFF;
    }
  }
  std::array<Int128, L> norms = {};
  for (std::size_t l = 0; l < L; ++l) norms[l] = (Int128{high[l]} << 32) + low[l];
  return norms;
}

int length_of(Int128 norm) {
  const std::uint64_t high = norm >> 64;
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(norm));
}

/// Writes each value as the nearest multiple of the new power of two, halves upwards.
template <std::size_t L>
HULLPROOF_CHECK_WIDE void rescale(Share<L>& share, const std::array<int, L>& exponents) {
  // Adding 2^63 lets a shift without a sign do the work, for which there is a vector instruction.
  constexpr std::uint64_t offset = std::uint64_t{1} << 63;
  std::array<std::uint64_t, L> left, right, before, after;
  for (std::size_t l = 0; l < L; ++l) {
    left[l] = std::clamp(share.exponents[l] - exponents[l], 0, 63);
    right[l] = std::clamp(exponents[l] - share.exponents[l], 0, 63);
    before[l] = offset + (std::uint64_t{1} << right[l] >> 1);
    after[l] = offset >> right[l];
  }
  for (const std::uint32_t i : share.units) {
    Lanes<L>& lanes = share.values[i];
#pragma GCC unroll 1
    for (std::size_t l = 0; l < L; ++l) {
      lanes[l] =
          (((static_cast<std::uint64_t>(lanes[l]) << left[l]) + before[l]) >> right[l]) - after[l];
    }
  }
  share.exponents = exponents;
}

template <std::size_t L>
class Pass {
 public:
  /// The caller writes the forms into the result, whose values are 0.
  Share<L>& start(const GridBounds& bounds, std::size_t node, int exponent) {
    bounds_ = &bounds;
    if (shares_.size() <= node) shares_.resize(node + 1);
    counts_.assign(node + 1, 0);
    constant = {};
    work_ = 0;
    Share<L>& form = add_share(node);
    form.exponents.fill(exponent);
    return form;
  }

  void run(const Step& step) {
    for (std::size_t v = step.node + 1; v-- > 0;) {
      const Node& node = bounds_->problem().graph[v];
      if (counts_[v] == 0) add_share(v).exponents.fill(nothing);
      Share<L>& c = gathered(v, step);
      if (v == 0) {
        pass_input(c, step);
      } else if (node.rectifies) {
        pass_rectifier(v, *node.rectifies, c, step);
      } else {
        pass_affine(v, c);
      }
    }
    spend(work_ * L / 16);
  }

  const Share<L>& at_input() const { return shares_[0][0]; }

  std::array<Int128, L> constant;

 private:
  Share<L>& add_share(std::size_t node) {
    if (shares_[node].size() == counts_[node]) {
      require_room(L * (counts_[node] + 1.0) * bounds_->problem().graph[node].width / 8, 1);
      shares_[node].emplace_back();
    }
    Share<L>& share = shares_[node][counts_[node]++];
    share.values.assign(bounds_->problem().graph[node].width, {});
    share.units.clear();
    work_ += 256 + 4.0 * share.values.size();
    return share;
  }

  void add(const std::array<Int128, L>& sums, const Share<L>& scale) {
    for (std::size_t l = 0; l < L; ++l) constant[l] += scaled_down(sums[l], scale.exponents[l]);
  }

  /// The sum of what the later nodes have passed to v, each share rounded and charged.
  Share<L>& gathered(std::size_t v, const Step& step) {
    const std::span<Share<L>> shares(shares_[v].data(), counts_[v]);
    Share<L>& sum = shares[0];
    if (v + 1 == bounds_->problem().graph.size()) return sum;
    std::array<int, L> exponents;
    exponents.fill(nothing);
    std::array<int, L> rounded = {};
    std::array<std::size_t, L> count = {};
    norms_.clear();
    for (const Share<L>& share : shares) {
      const std::array<Int128, L>& norms = norms_.emplace_back(norms_of(share));
      for (std::size_t l = 0; l < L; ++l) {
        if (norms[l] == 0) continue;
        ++count[l];
        exponents[l] = std::max(exponents[l], share.exponents[l] + length_of(norms[l]));
      }
    }
    // Shares that are 0 do not count, so a form's bound does not depend on the other lanes.
    for (std::size_t l = 0; l < L; ++l) {
      if (count[l] > 0) exponents[l] += static_cast<int>(std::bit_width(count[l] - 1)) - 30;
    }
    // A change is a multiple of 2^−30, and must fit 30 bits beside the coefficients.
    for (const Step::Change& change : step.changes) {
      if (change.place.node != v) continue;
      exponents[0] = std::max(exponents[0], static_cast<int>(bits_of(change.amount)) - 60);
    }
    for (std::size_t m = 0; m < shares.size(); ++m) {
      for (std::size_t l = 0; l < L; ++l) {
        rounded[l] += norms_[m][l] != 0 && shares[m].exponents[l] < exponents[l] ? 1 : 0;
      }
      rescale(shares[m], exponents);
      if (m == 0) continue;
      for (const std::uint32_t i : shares[m].units) {
        for (std::size_t l = 0; l < L; ++l) sum.values[i][l] += shares[m].values[i][l];
      }
      scratch_.clear();
      std::ranges::set_union(sum.units, shares[m].units, std::back_inserter(scratch_));
      sum.units.swap(scratch_);
    }
    for (std::size_t l = 0; l < L; ++l) {
      if (rounded[l] > 0)
        constant[l] -= scaled_up(rounded[l] * bounds_->summary(v).reach, exponents[l] - 1);
    }
    return sum;
  }

  void pass_affine(std::size_t v, Share<L>& d) {
    const GridNode& node = *bounds_->grid().nodes[v];
    std::erase_if(d.units, [&](std::uint32_t i) { return is_zero(d.values[i]); });
    if (d.units.empty()) return;
    std::array<Int128, L> sums = norms_of(d);
    const Int128 slack = bounds_->slack(v);
    const bool errs = v < bounds_->bounded() && !bounds_->errors(v).empty();
    for (std::size_t l = 0; l < L; ++l) {
      Int128 sum = -slack * sums[l];
      for (const std::uint32_t i : d.units) sum += Int128{d.values[i][l]} * node.bias[i];
      for (std::size_t k = 0; errs && k < d.units.size(); ++k) {
        sum -= Int128{std::abs(d.values[d.units[k]][l])} * bounds_->errors(v)[d.units[k]];
      }
      sums[l] = sum;
    }
    add(sums, d);
    for (const GridOperand& operand : node.operands) {
      Share<L>& share = add_share(operand.node);
      const Indices& live = bounds_->summary(operand.node).live;
      work_ += transposed_product(operand, d.values, d.units, live, share.values);
      for (std::size_t l = 0; l < L; ++l) share.exponents[l] = d.exponents[l] + operand.exponent;
      // A value that is 0 throughout needs no coefficient.
      for (std::size_t j = 0, k = 0; j < share.values.size(); ++j) {
        if (k == live.size() || live[k] != j) {
          share.values[j] = {};
        } else if (++k; !is_zero(share.values[j])) {
          share.units.push_back(j);
        }
      }
    }
  }

  static bool is_zero(const Lanes<L>& lanes) {
    std::int64_t any = 0;
    for (const std::int64_t value : lanes) any |= value;
    return any == 0;
  }

  /// The step's slopes at a node, times 2^30, and −1 where it gives none; empty if it gives none.
  const std::vector<std::int64_t>& given_slopes(std::size_t v, const Step& step) {
    slopes_.clear();
    for (const auto& [place, slope] : step.slopes) {
      if (place.node != v) continue;
      slopes_.resize(bounds_->problem().graph[v].width, -1);
      slopes_[place.unit] = slope * (std::int64_t{1} << 30) / slope_steps;
    }
    work_ += 16.0 * (step.slopes.size() + step.changes.size());
    return slopes_;
  }

  /// Applies the step's changes at a node to d, and returns their units.
  static Indices apply_changes(std::size_t v, const Step& step, Share<L>& d) {
    Indices changed;
    for (const auto& [place, amount, replaces] : step.changes) {
      if (place.node != v) continue;
      std::int64_t& value = d.values[place.unit][0];
      value = (replaces ? 0 : value) +
              static_cast<std::int64_t>(scaled_down(Rational(amount), -30 - d.exponents[0]));
      changed.push_back(place.unit);
    }
    if (changed.empty()) return changed;
    std::ranges::sort(changed);
    Indices all;
    std::ranges::set_union(d.units, changed, std::back_inserter(all));
    d.units = std::move(all);
    return changed;
  }

  void pass_rectifier(std::size_t v, std::size_t source, const Share<L>& c, const Step& step) {
    Share<L>& d = add_share(source);
    d.exponents = c.exponents;
    for (const std::uint32_t i : c.units) {
      if (bounds_->at(source, i).upper <= 0) continue;
      d.units.push_back(i);
      d.values[i] = c.values[i];
    }
    constexpr std::int64_t one = 1 << 30;
    const std::vector<std::int64_t>& given = given_slopes(v, step);
    const auto& kinks = bounds_->summary(v).kinks;
    for (const auto& [i, chord] : kinks) {
      const std::int64_t below =
          !given.empty() && given[i] >= 0
              ? given[i]
              : std::clamp<std::int64_t>(steepness * chord - (steepness - 1) * one / 2, 0, one);
      for (std::int64_t& value : d.values[i]) value = value * (value < 0 ? chord : below) >> 30;
    }
    std::array<Int128, L> sums = {};
    const auto add_rest = [&](std::uint32_t i) {
      if (is_zero(c.values[i]) && is_zero(d.values[i])) return;
      const auto [lower, upper] = bounds_->at(source, i);
      for (std::size_t l = 0; l < L; ++l) {
        const auto rest = [&](std::int64_t t) {
          return Int128{(t > 0 ? c.values[i][l] : 0) - d.values[i][l]} * t;
        };
        const Int128 at_ends = std::min(rest(lower), rest(upper));
        sums[l] += lower < 0 && upper > 0 ? std::min<Int128>(at_ends, 0) : at_ends;
      }
    };
    // Elsewhere d · t is the unit's own term.
    for (const std::uint32_t i : apply_changes(v, step, d)) {
      if (const auto t = bounds_->at(source, i); t.lower >= 0 || t.upper <= 0) add_rest(i);
    }
    for (const auto& kink : kinks) add_rest(kink.first);
    add(sums, c);
  }

  void pass_input(Share<L>& c, const Step& step) {
    const Region& region = bounds_->problem().region;
    if (region.shape) {
      Share<L> d = c;
      const std::vector<std::int64_t>& given = given_slopes(0, step);
      for (std::size_t j = 0; j < given.size(); ++j) {
        if (given[j] >= 0) d.values[j][0] = d.values[j][0] * given[j] >> 30;
      }
      apply_changes(0, step, d);
      for (std::size_t l = 0; l < L && !d.units.empty(); ++l) {
        std::vector<std::int32_t> row(d.values.size());
        for (const std::uint32_t j : d.units) {
          // Any share may go to the shape, so a smaller one is as sound.
          row[j] = static_cast<std::int32_t>(
              std::clamp<std::int64_t>(d.values[j][l], -INT32_MAX, INT32_MAX));
          c.values[j][l] -= row[j];
        }
        if (std::ranges::count(row, 0) == std::ssize(row)) continue;
        constant[l] += scaled_down(region.least_on_shape(Matrix(std::move(row))),
                                   c.exponents[l] + bounds_->grid().bits);
      }
      c.units = d.units;
    }
    std::array<Int128, L> sums = {};
    for (const std::uint32_t j : c.units) {
      const auto [lower, upper] = bounds_->at(0, j);
      for (std::size_t l = 0; l < L; ++l)
        sums[l] += Int128{c.values[j][l]} * (c.values[j][l] > 0 ? lower : upper);
    }
    add(sums, c);
  }

  const GridBounds* bounds_ = nullptr;
  /// By node, what the later nodes have passed to it. Only the first counts_[v] are in use.
  std::vector<std::vector<Share<L>>> shares_;
  std::vector<std::size_t> counts_;
  std::vector<std::array<Int128, L>> norms_;
  std::vector<std::int64_t> slopes_;
  Indices scratch_;
  double work_ = 0;
};

}  // namespace

PulledForm pull_back(const GridBounds& bounds, const Step& step) {
  thread_local Pass<1> pass;
  const bool of_cases = step.node + 1 == bounds.problem().graph.size();
  Share<1>& form = pass.start(bounds, step.node, of_cases ? -30 : 0);
  Integer sum = 0;
  for (const Integer& weight : step.weights) sum += abs(weight);
  require_on_grid(sum <= 1 << 30);
  for (std::size_t k = 0; k < step.weights.size(); ++k) {
    form.values[step.first + k][0] = of_cases ? step.weights[k].get_si() : sgn(step.weights[k]);
    form.units.push_back(step.first + k);
  }
  pass.run(step);
  PulledForm pulled{pass.constant[0], std::vector<std::int64_t>(pass.at_input().values.size()),
                    pass.at_input().exponents[0]};
  for (const std::uint32_t j : pass.at_input().units)
    pulled.weights[j] = pass.at_input().values[j][0];
  return pulled;
}

std::vector<Int128> least_of_both_signs(const GridBounds& bounds, std::size_t node,
                                        const Indices& units) {
  std::vector<Int128> least(2 * units.size());
  const auto run = [&](std::size_t begin, std::size_t end) {
    thread_local Pass<wide> pass;
    for (std::size_t first = begin; first < end; first += wide / 2) {
      Share<wide>& form = pass.start(bounds, node, 0);
      const std::size_t count = std::min(wide / 2, end - first);
      for (std::size_t k = 0; k < count; ++k) {
        form.units.push_back(units[first + k]);
        form.values[units[first + k]][2 * k] = 1;
        form.values[units[first + k]][2 * k + 1] = -1;
      }
      pass.run({node});
      std::copy_n(pass.constant.begin(), 2 * count, &least[2 * first]);
    }
  };
  constexpr std::size_t worth_a_thread = 128;
  if (units.size() > worth_a_thread) {
    for_blocks(units.size(), worth_a_thread / 2, run);
  } else {
    run(0, units.size());
  }
  return least;
}

}  // namespace hullproof_check
