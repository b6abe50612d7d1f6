#include "kernel_gram.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// sums += ABᵀ, for matrices of n × n.
HULLPROOF_CHECK_WIDE void add_row_products(const std::int32_t* a, const std::int32_t* b,
                                           std::size_t n, std::int64_t* sums) {
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      std::int64_t sum = 0;
      for (std::size_t k = 0; k < n; ++k) sum += std::int64_t{a[i * n + k]} * b[j * n + k];
      sums[i * n + j] += sum;
    }
  }
}

}  // namespace

void KernelGram::allocate(std::size_t bits) {
  require_room(1.0 * length(0) * length(1) * channels_ * channels_, bits);
  entries_.assign(place(length(0), 0, 0, 0), 0);
}

KernelGram::KernelGram(const LinearMap& map) {
  if (!map.convolution()) reject("the operand is no convolution");
  const Convolution& shape = *map.convolution();
  const auto& [rows, columns] = shape.axes;
  const std::size_t taps = shape.taps();
  const std::size_t writes = shape.output_channels / shape.groups;
  // Within a group, `own` channels lie on the strided side and `others` on the far side.
  const std::size_t own = shape.transposed ? shape.reads() : writes;
  const std::size_t others = shape.transposed ? writes : shape.reads();
  const auto weight = [&](std::size_t channel, std::size_t other, std::size_t tap) {
    const std::size_t filter = shape.transposed ? channel / own * writes + other : channel;
    return map.numerator(
        (filter * shape.reads() + (shape.transposed ? channel % own : other)) * taps + tap);
  };
  channels_ = own * shape.groups;
  for (const std::size_t k : {0, 1}) {
    reach_[k] = (shape.axes[k].kernel - 1) * shape.axes[k].dilation / shape.axes[k].stride;
  }
  const std::size_t bits = map.weights().bits();
  allocate(2 * bits);
  spend(dot_steps(64.0 * map.places(), bits, 1) +
        1.0 * taps * taps * channels_ * own * dot_steps(others, bits, bits));
  std::vector<Entries> by_tap(channels_ * taps);
  for (std::size_t k = 0; k < by_tap.size(); ++k) {
    for (std::size_t i = 0; i < others; ++i) {
      if (Integer value = weight(k / taps, i, k % taps); value != 0)
        by_tap[k].emplace_back(i, std::move(value));
    }
  }
  const Matrix filters(by_tap, others, 1);
  Integer sum;
  step_ = fraction(1, map.weights().denominator() * map.weights().denominator());
  for (std::int64_t pair = 0; pair < static_cast<std::int64_t>(taps * taps); ++pair) {
    const std::int64_t p = pair / taps;
    const std::int64_t q = pair % taps;
    const std::int64_t down = (p / columns.kernel - q / columns.kernel) * rows.dilation;
    const std::int64_t across = (p % columns.kernel - q % columns.kernel) * columns.dilation;
    if (down % rows.stride != 0 || across % columns.stride != 0) continue;
    for (std::size_t a = 0; a < channels_; ++a) {
      for (std::size_t b = a / own * own; b < (a / own + 1) * own; ++b) {
        dot(sum, filters, a * taps + p, filters, b * taps + q);
        entries_[place(reach_[0] + down / rows.stride, reach_[1] + across / columns.stride, a,
                       b)] += sum;
      }
    }
  }
}

Rational KernelGram::shorten() {
  std::size_t bits = 24;
  for (const Integer& entry : metered(entries_)) bits = std::max(bits, bits_of(entry));
  if (bits == 24) return 0;
  for (Integer& entry : entries_) entry >>= bits - 24;
  step_ <<= bits - 24;
  return step_ * (entries_.size() / channels_);
}

void KernelGram::square() {
  const std::size_t n = channels_;
  const std::array lengths = {length(0), length(1)};
  const std::size_t shifts = lengths[0] * lengths[1];
  require(shifts * n < 1 << 15, "the kernel is too large to be squared again");
  spend(0.5 * shifts * shifts * n * (n + 4) * n);
  std::vector<std::int32_t> old;
  for (const Integer& entry : entries_) old.push_back(entry.get_si());
  for (std::size_t& reach : reach_) reach *= 2;
  allocate(64);
  step_ = times(step_, step_);
  // The block at −δ is the transpose of that at δ, so half of the shifts give all. By the same
  // symmetry, the block at δ is the sum of G(ε) G(ε − δ)ᵀ.
  const std::size_t new_shifts = length(0) * length(1);
  for_blocks(new_shifts / 2 + 1, 1, [&](std::size_t shift, std::size_t /*end*/) {
    const std::size_t y = shift / length(1);
    const std::size_t x = shift % length(1);
    std::vector<std::int64_t> sums(n * n);
    for (std::size_t first = 0; first < shifts; ++first) {
      // A negative place wraps round, and is out of range too.
      const std::size_t row = first / lengths[1] + reach_[0] - y;
      const std::size_t column = first % lengths[1] + reach_[1] - x;
      if (row >= lengths[0] || column >= lengths[1]) continue;
      add_row_products(&old[first * n * n], &old[(row * lengths[1] + column) * n * n], n,
                       sums.data());
    }
    for (std::size_t k = 0; k < n * n; ++k) {
      entries_[place(y, x, k / n, k % n)] = sums[k];
      entries_[place(length(0) - 1 - y, length(1) - 1 - x, k % n, k / n)] = sums[k];
    }
  });
}

Rational KernelGram::norm_bound() const {
  std::vector<Integer> row_sums(channels_);
  std::vector<Integer> squares(length(0) * length(1));
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    spend(dot_steps(4, bits_of(entries_[k]), bits_of(entries_[k])));
    row_sums[k / channels_ % channels_] += abs(entries_[k]);
    squares[k / channels_ / channels_] += entries_[k] * entries_[k];
  }
  Integer frobenius = 0;
  for (const Integer& square : squares)
    frobenius += square == 0 ? square : Integer(sqrt(square - 1) + 1);
  return step_ * std::min(std::ranges::max(row_sums), frobenius);
}

}  // namespace hullproof_check
