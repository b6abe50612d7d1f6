#include "hullproof/model/operations/outlined.hpp"

#include <cmath>

#include "hullproof/model/operations/arguments.hpp"

#define HWY_TARGET_INCLUDE "hullproof/model/operations/outlined.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

template <class T>
struct LaneLines {
  hn::Vec<Tag<T>> slope, intercept, pivot;
};

/// Boundary::line, for a position in each lane.
template <class T>
HWY_INLINE LaneLines<T> lines_at(const Boundary& side, hn::Vec<Tag<T>> position) {
  const Tag<T> tag;
  const auto all = [&](double x) HWY_ATTR { return hn::Set(tag, static_cast<T>(x)); };
  const auto offset = position + position - all(1);
  const auto rise = hn::IfThenElse(offset < all(0), all(side.slopes[1] - side.slopes[0]),
                                   all(side.slopes[2] - side.slopes[1]));
  LaneLines<T> found{hn::MulAdd(offset, rise, all(side.slopes[1])), all(INFINITY), all(0)};
  for (const auto& [t, y] : side) {
    const auto intercept = hn::NegMulAdd(found.slope, all(t), all(y));
    const auto stays = intercept >= found.intercept;
    found.intercept = hn::IfThenElse(stays, found.intercept, intercept);
    found.pivot = hn::IfThenElse(stays, found.pivot, all(t));
  }
  return found;
}

template <class T>
HWY_INLINE LaneLines<T> usual_lines(const Boundary& side) {
  const Tag<T> tag;
  return {hn::Set(tag, static_cast<T>(side.usual.slope)),
          hn::Set(tag, static_cast<T>(side.usual.intercept)), hn::Zero(tag)};
}

/// Writes the lines of value i.
template <class T>
HWY_INLINE void choose_lines(const PullBack<T>& pass, std::size_t i, T* slopes, T* intercepts,
                             T* pivots) {
  const Tag<T> tag;
  const auto& [lower, upper] = pass.read.outlines[i].sides;
  const std::int32_t k = pass.choice_at(i);
  for (std::size_t l = 0; l < pass.above.lanes(); l += vector_lanes<T>) {
    const auto position = k < 0 ? hn::Zero(tag) : hn::Load(tag, pass.choices->slope[k] + l);
    const LaneLines<T> below = k < 0 ? usual_lines<T>(lower) : lines_at<T>(lower, position);
    const LaneLines<T> above = k < 0 ? usual_lines<T>(upper) : lines_at<T>(upper, position);
    const auto is_above = hn::Load(tag, pass.above[i] + l) < hn::Zero(tag);
    hn::Store(hn::IfThenElse(is_above, hn::Neg(above.slope), below.slope), tag, slopes + l);
    hn::Store(hn::IfThenElse(is_above, hn::Neg(above.intercept), below.intercept), tag,
              intercepts + l);
    hn::Store(hn::IfThenElse(is_above, above.pivot, below.pivot), tag, pivots + l);
  }
}

template <class T>
void pull_outlined(const PullBack<T>& pass) {
  const Tag<T> tag;
  const std::size_t lanes = pass.above.lanes();
  Lines<T>* const lines = pass.lines;
  thread_local Batch<T> spare;
  spare.reset(3, lanes);
  for (const std::uint32_t i : pass.above.rows()) {
    const T* const c = pass.above[i];
    T* const slopes = lines != nullptr ? lines->slopes.row(i) : spare.row(0);
    T* const intercepts = lines != nullptr ? lines->intercepts.row(i) : spare.row(1);
    T* const pivots = lines != nullptr ? lines->pivots.row(i) : spare.row(2);
    choose_lines(pass, i, slopes, intercepts, pivots);
    for (const Narrowing& narrowing :
         std::ranges::equal_range(pass.narrowings, i, {}, &Narrowing::value)) {
      const std::size_t l = narrowing.lane;
      const double sign = c[l] < 0 ? -1 : 1;
      const Boundary::Line line = narrowing.outline->sides[c[l] < 0 ? 1 : 0].line(
          pass.choices->slope[pass.choice_at(i)][l]);
      slopes[l] = static_cast<T>(sign * line.slope);
      intercepts[l] = static_cast<T>(sign * line.intercept);
      pivots[l] = static_cast<T>(line.pivot);
    }
    const T* const before = pass.below[i];
    for (std::size_t l = 0; l < lanes; l += vector_lanes<T>) {
      const auto own = hn::Load(tag, c + l);
      hn::Store(hn::MulAdd(own, hn::Load(tag, slopes + l), hn::Load(tag, before + l)), tag,
                pass.below.row(i) + l);
      hn::Store(hn::MulAdd(own, hn::Load(tag, intercepts + l), hn::Load(tag, pass.total + l)), tag,
                pass.total + l);
      if (lines != nullptr) hn::Store(hn::Abs(own), tag, lines->rates.row(i) + l);
    }
  }
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {

bool Outlined::is_tight(const Ranges<double>& read) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    if (!is_fixed(read, i)) return false;
  }
  return true;
}

double Outlined::slack(const Ranges<double>& read, double step) const {
  double slope = 0;
  double width = 0;
  double scale = 0;
  for (const Outline& outline : std::span(read.outlines, windows.size())) {
    width = std::max(width, outline.right() - outline.left());
    for (const Boundary& side : outline.sides) {
      slope = std::max({slope, std::abs(side.slopes[0]), std::abs(side.slopes[2])});
      for (const auto& [t, y] : side) scale = std::max(scale, 2 * std::abs(t) + std::abs(y));
    }
  }
  return slope * (0x1p-29 * width + step) + 0x1p-38 * (1 + scale) + step;
}

void Outlined::gaps(const Ranges<double>& read, std::span<double> by_member) const {
  for (std::size_t i = 0; i < by_member.size(); ++i) by_member[i] = read.outlines[i].gap();
}

void Outlined::pull_back(const PullBack<float>& pass) const {
  HULLPROOF_KERNEL(pull_outlined<float>)(pass);
}

void Outlined::pull_back(const PullBack<double>& pass) const {
  HULLPROOF_KERNEL(pull_outlined<double>)(pass);
}

}  // namespace hullproof
#endif
