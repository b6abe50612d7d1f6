// Between the bounds l < 0 < u, a rectifier lies in a triangle: above 0 and t, and below its chord.
#include "hullproof/model/operations/rectifier.hpp"

#include "hullproof/model/operations/arguments.hpp"

#define HWY_TARGET_INCLUDE "hullproof/model/operations/rectifier.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

/// Near the line that leaves the smaller area, but without a jump.
inline double default_slope(double chord) { return std::clamp(16 * chord - 7.5, 0.0, 1.0); }

template <class T>
HWY_INLINE void pull_unstable(const PullBack<T>& pass, std::size_t i, std::size_t lanes) {
  const std::int32_t k = pass.choice_at(i);
  const bool is_split = k >= 0 && pass.choices->side.is_on(k);
  const Tag<T> tag;
  const auto zero = hn::Zero(tag);
  const double chord = pass.read.upper[i] / (pass.read.upper[i] - pass.read.lower[i]);
  const auto over = hn::Set(tag, static_cast<T>(chord));
  const auto height = hn::Set(tag, static_cast<T>(-chord * pass.read.lower[i]));
  const auto usual = k >= 0 ? zero : hn::Set(tag, static_cast<T>(default_slope(chord)));
  const T* const above = pass.above[i];
  const T* const before = pass.below[i];
  T* const below = pass.below.row(i);
  T* const total = pass.total;
  const T* const given = k >= 0 ? pass.choices->slope[k] : nullptr;
  const T* const sides = is_split ? pass.choices->side[k] : nullptr;
  const T* const multipliers = is_split ? pass.choices->multiplier[k] : nullptr;
  Lines<T>* const lines = pass.lines;
  T* const slopes = lines != nullptr ? lines->slopes.row(i) : nullptr;
  T* const intercepts = lines != nullptr ? lines->intercepts.row(i) : nullptr;
  for (std::size_t l = 0; l < lanes; l += vector_lanes<T>) {
    const auto c = hn::Load(tag, above + l);
    auto slope = hn::IfThenElse(c < zero, over, k >= 0 ? hn::Load(tag, given + l) : usual);
    auto intercept = hn::IfThenElseZero(c < zero, height);
    auto d = hn::Load(tag, before + l);
    if (is_split) {
      const auto side = hn::Load(tag, sides + l);
      slope = hn::IfThenElse(side == zero, slope, hn::Max(side, zero));
      intercept = hn::IfThenElseZero(side == zero, intercept);
      d = hn::NegMulAdd(side, hn::Load(tag, multipliers + l), d);
    }
    hn::Store(hn::MulAdd(c, slope, d), tag, below + l);
    hn::Store(hn::MulAdd(c, intercept, hn::Load(tag, total + l)), tag, total + l);
    if (lines == nullptr) continue;
    hn::Store(slope, tag, slopes + l);
    hn::Store(intercept, tag, intercepts + l);
  }
}

template <class T>
HWY_INLINE void pull_units(const PullBack<T> pass, std::size_t lanes) {
  const Tag<T> tag;
  for (const std::uint32_t i : pass.above.rows()) {
    if (pass.read.upper[i] <= 0) continue;
    if (pass.read.lower[i] < 0) {
      pull_unstable(pass, i, lanes);
    } else {
      const T* const c = pass.above[i];
      const T* const before = pass.below[i];
      T* const below = pass.below.row(i);
      for (std::size_t l = 0; l < lanes; l += vector_lanes<T>)
        hn::Store(hn::Load(tag, before + l) + hn::Load(tag, c + l), tag, below + l);
      if (pass.lines != nullptr) pass.lines->passes[i] = 1;
    }
  }
}

/// Most batches have one group of lanes, whose loops the compiler can then unroll.
template <class T>
void pull_rectifier(const PullBack<T>& pass) {
  const std::size_t lanes = pass.above.lanes();
  lanes == Batch<T>::group ? pull_units(pass, Batch<T>::group) : pull_units(pass, lanes);
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {
namespace {

template <class T>
Envelope<T> triangle(std::size_t i, const Ranges<T>& read, bool conditions) {
  const T& lower = read.lower[i];
  const T& upper = read.upper[i];
  Envelope<T> envelope;
  if (upper <= 0 || lower >= 0) {
    if (upper > 0) envelope.member = i;
    if (conditions) envelope.rows.push_back({0, {{i, 1}}, lower, upper});
    return envelope;
  }
  const T chord = upper / (upper - lower);
  envelope.ends = {0, upper};
  envelope.rows = {{1, {{i, -1}}, T(0), {}}, {1, {{i, T(-chord)}}, {}, T(-chord * lower)}};
  return envelope;
}

}  // namespace

void Rectifier::fit(std::size_t source_width) { windows = Windows(source_width); }

RunError Rectifier::run_error(std::size_t value, const double* inputs, const double* errors,
                              const std::function<double(double, double)>& excess) const {
  const double local = excess(inputs[value], errors[value]);
  return inputs[value] > 0 ? RunError{errors[value], local, value} : RunError{local, local, {}};
}

/// The height of the chord over the kink.
void Rectifier::gaps(const Ranges<double>& read, std::span<double> by_member) const {
  for (std::size_t i = 0; i < by_member.size(); ++i) {
    const double lower = read.lower[i];
    const double upper = read.upper[i];
    by_member[i] = lower < 0 && upper > 0 ? -lower * (upper / (upper - lower)) : 0;
  }
}

void Rectifier::default_slopes(const Ranges<double>& read, std::span<double> by_member) const {
  for (std::size_t i = 0; i < by_member.size(); ++i) {
    const double range = read.upper[i] - read.lower[i];
    by_member[i] = range > 0 ? HWY_STATIC_DISPATCH(default_slope)(read.upper[i] / range) : 0;
  }
}

void Rectifier::pull_back(const PullBack<float>& pass) const {
  HULLPROOF_KERNEL(pull_rectifier<float>)(pass);
}

void Rectifier::pull_back(const PullBack<double>& pass) const {
  HULLPROOF_KERNEL(pull_rectifier<double>)(pass);
}

std::vector<Fixing> Rectifier::branch(std::size_t member, bool second,
                                      const Ranges<double>& /*read*/,
                                      std::span<const std::int8_t> /*sides*/) const {
  return {{member, static_cast<std::int8_t>(second ? 1 : -1)}};
}

Envelope<double> Rectifier::envelope(std::size_t value, const Ranges<double>& read,
                                     bool conditions) const {
  return triangle(value, read, conditions);
}

Envelope<Rational> Rectifier::envelope(std::size_t value, const Ranges<Rational>& read,
                                       bool conditions) const {
  return triangle(value, read, conditions);
}

Rational Rectifier::least(std::size_t value, const Rational& c, const Vector& d,
                          const Ranges<Rational>& read) const {
  const auto at = [&](const Rational& t) -> Rational {
    return (t > 0 ? c - d[0] : Rational(-d[0])) * t;
  };
  const Rational at_ends = std::min(at(read.lower[value]), at(read.upper[value]));
  const bool has_kink = read.lower[value] < 0 && read.upper[value] > 0;
  return has_kink && at_ends > 0 ? 0 : at_ends;
}

bool Rectifier::list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const {
  for (std::uint32_t i = 0; i < windows.size(); ++i) {
    const bool is_on = read.lower[i] >= 0;
    if (read.upper[i] > 0) all.push_back({i, i, i, std::nullopt, is_on ? 1.0 : 0.0, 1, !is_on});
  }
  return true;
}

}  // namespace hullproof
#endif
