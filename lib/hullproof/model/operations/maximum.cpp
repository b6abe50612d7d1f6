#include "hullproof/model/operations/maximum.hpp"

#include <cmath>

#include "hullproof/model/operations/arguments.hpp"

#define HWY_TARGET_INCLUDE "hullproof/model/operations/maximum.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

template <class T>
void run_maximum(const Maximum& node, const Batch<T>& inputs, Batch<T>& outputs) {
  const Tag<T> tag;
  const Windows& windows = node.windows;
  const auto floor = hn::Set(tag, node.with_zero() ? 0 : -INFINITY);
  const std::size_t lanes = inputs.lanes();
  for (std::size_t i = 0, m = 0; i < windows.size(); ++i) {
    T* const row = outputs.row(i);
    for (const std::size_t first = m, end = windows.first(i + 1); m < end; ++m) {
      const T* const t = inputs[windows[m]];
      for (std::size_t l = 0; l < lanes; l += vector_lanes<T>) {
        const auto best = m == first ? floor : hn::Load(tag, row + l);
        hn::Store(hn::Max(best, hn::Load(tag, t + l)), tag, row + l);
      }
    }
  }
}

/// Of equal rivals, 0 wins, and else the first.
template <class T>
void derive_maximum(const Maximum& node, const Derivative<T>& product) {
  const Tag<T> tag;
  const Windows& windows = node.windows;
  const auto& [inputs, outputs, from, to, transposed] = product;
  const auto floor = hn::Set(tag, node.with_zero() ? 0 : -INFINITY);
  const std::size_t lanes = inputs.lanes();
  // A window's value, or the floor in the lanes that an earlier member has won.
  Batch<T> left(1, lanes);
  T* const open = left.row(0);
  for (std::size_t i = 0, m = 0; i < windows.size(); ++i) {
    const T* value = outputs[i];
    for (const std::size_t end = windows.first(i + 1); m < end; ++m, value = open) {
      const std::size_t j = windows[m];
      const std::size_t target = transposed ? j : i;
      const T* const t = inputs[j];
      const T* const share = from[transposed ? i : j];
      const T* const before = to[target];
      T* const after = to.row(target);
      for (std::size_t l = 0; l < lanes; l += vector_lanes<T>) {
        const auto z = hn::Load(tag, value + l);
        const auto wins = hn::And(z > floor, hn::Load(tag, t + l) == z);
        hn::Store(hn::IfThenElse(wins, floor, z), tag, open + l);
        hn::Store(hn::Load(tag, before + l) + hn::IfThenElseZero(wins, hn::Load(tag, share + l)),
                  tag, after + l);
      }
    }
  }
}

/// Each rival has a kink where it meets the winner, which pulls the two in opposite ways.
void bend_maximum(const Maximum& node, const Bend& pass) {
  const Tag<double> tag;
  const Windows& windows = node.windows;
  const auto zero = hn::Zero(tag);
  const auto one = hn::Set(tag, 1);
  const std::size_t extra = node.with_zero() ? 1 : 0;
  for (std::size_t l = 0; l < pass.inputs.lanes(); l += vector_lanes<double>) {
    const auto sharpness = one / hn::LoadU(tag, pass.width + l);
    auto reach = hn::LoadU(tag, pass.reach + l);
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const auto weight = hn::Load(tag, pass.gradients[i] + l) * sharpness;
      const std::size_t end = windows.first(i + 1);
      auto sum = hn::Load(tag, pass.output_pulls[i] + l);
      for (std::size_t m = windows.first(i); m < end + extra; ++m) {
        const auto lead = hn::Load(tag, pass.outputs[i] + l) -
                          (m < end ? hn::Load(tag, pass.inputs[windows[m]] + l) : zero);
        const auto rate = hn::Load(tag, pass.output_rates[i] + l) -
                          (m < end ? hn::Load(tag, pass.input_rates[windows[m]] + l) : zero);
        const auto meets = hn::And(lead > zero, hn::MulAdd(rate, reach, lead) < zero);
        if (!hn::AllFalse(tag, meets)) reach = hn::IfThenElse(meets, hn::Neg(lead) / rate, reach);
        const auto spread = hn::MulAdd(lead * sharpness, lead * sharpness, one);
        const auto pull = weight * rate / (spread * spread);
        sum = sum + pull;
        if (m == end) continue;
        double* const own = pass.input_pulls.edit(windows[m]) + l;
        hn::Store(hn::Load(tag, own) - pull, tag, own);
      }
      hn::Store(sum, tag, pass.output_pulls.edit(i) + l);
    }
    hn::StoreU(reach, tag, pass.reach + l);
  }
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {
namespace {

template <class T>
void write_maxima(const Maximum& node, const T* inputs, T* outputs) {
  const Windows& windows = node.windows;
  const bool with_zero = node.with_zero();
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const T* best = &inputs[windows[windows.first(i)]];
    for (std::size_t m = windows.first(i) + 1; m < windows.first(i + 1); ++m) {
      if (inputs[windows[m]] > *best) best = &inputs[windows[m]];
    }
    outputs[i] = with_zero && *best < 0 ? T(0) : *best;
  }
}

}  // namespace

std::optional<Maximum::Winner> Maximum::sure_winner(std::size_t value, const Vector& inputs,
                                                    const Rational& drift) const {
  std::size_t best = windows.first(value);
  for (std::size_t m = best; m < windows.first(value + 1); ++m) {
    if (inputs[windows[m]] > inputs[windows[best]]) best = m;
  }
  const Rational& top = inputs[windows[best]];
  if (with_zero() && top <= -drift) return Winner{};
  if (with_zero() && top < drift) return std::nullopt;
  for (std::size_t m = windows.first(value); m < windows.first(value + 1); ++m) {
    if (m != best && top - inputs[windows[m]] < 2 * drift) return std::nullopt;
  }
  return Winner{best};
}

Coordinates Maximum::values(const Coordinates& inputs) const {
  const auto of_cells = [&]<class Cell>(const std::vector<Cell>& cells) -> Coordinates::Cells {
    std::vector<Cell> maxima(inputs.size() * windows.size());
    for (std::size_t row = 0; row < inputs.size(); ++row)
      write_maxima(*this, &cells[row * inputs.dimensions()], &maxima[row * windows.size()]);
    return maxima;
  };
  return {windows.size(), std::visit(of_cells, inputs.cells()), inputs.denominator()};
}

void Maximum::run(const Batch<float>& inputs, Batch<float>& outputs) const {
  HULLPROOF_KERNEL(run_maximum<float>)(*this, inputs, outputs);
}

void Maximum::run(const Batch<double>& inputs, Batch<double>& outputs) const {
  HULLPROOF_KERNEL(run_maximum<double>)(*this, inputs, outputs);
}

void Maximum::derive(const Derivative<float>& product) const {
  HULLPROOF_KERNEL(derive_maximum<float>)(*this, product);
}

void Maximum::derive(const Derivative<double>& product) const {
  HULLPROOF_KERNEL(derive_maximum<double>)(*this, product);
}

void Maximum::bend(const Bend& pass) const { HULLPROOF_KERNEL(bend_maximum)(*this, pass); }

void Maximum::interval(const Ranges<double>& read, double* lower, double* upper) const {
  write_maxima(*this, read.lower, lower);
  write_maxima(*this, read.upper, upper);
}

void Maximum::interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const {
  write_maxima(*this, read.lower, lower);
  write_maxima(*this, read.upper, upper);
}

/// A value moves no more than one of its members does.
std::optional<Rational> Maximum::squared_stretch() const {
  std::vector<std::size_t> listings;
  for (std::size_t m = 0; m < windows.members(); ++m) {
    if (windows[m] >= listings.size()) listings.resize(windows[m] + 1);
    ++listings[windows[m]];
  }
  return Rational(std::ranges::max(listings));
}

}  // namespace hullproof
#endif
