// The largest value z of a window is at least each member t, and equals one that is *kept*: that no
// split has dropped. With L the largest lower bound, and any θ ≥ L, it is also at most
// θ + Σ (t − l) · (u − θ)/(u − l) over the kept members with u > θ. Over the middle of the box that
// plane is lowest for a θ between the second and the third largest u (Xiao and others, MaxLin,
// 2024). The second also keeps it below every corner's largest u, which proves more on trained
// networks.
#include "hullproof/model/operations/largest.hpp"

#include <array>
#include <cmath>

#include "hullproof/model/operations/arguments.hpp"

#ifndef HULLPROOF_LARGEST_WINDOW
#define HULLPROOF_LARGEST_WINDOW
namespace hullproof {
namespace {

/// The bounds of one window. Its members count from 0.
template <class T>
class Window {
 public:
  Window(const Windows& windows, std::size_t value, const Ranges<T>& read)
      : first(windows.first(value)),
        size(windows.first(value + 1) - first),
        windows_(windows),
        read_(read) {
    for (std::size_t j = 1; j < size; ++j) highest_ = lower(j) > lower(highest_) ? j : highest_;
  }

  std::size_t source(std::size_t j) const { return windows_[first + j]; }
  const T& lower(std::size_t j) const { return read_.lower[source(j)]; }
  const T& upper(std::size_t j) const { return read_.upper[source(j)]; }
  const T& floor() const { return lower(highest_); }

  /// The member that no other can pass.
  std::optional<std::size_t> leader() const {
    std::size_t best = highest_;
    for (std::size_t j = 0; j < size; ++j) {
      if (lower(j) == floor() && upper(j) > upper(best)) best = j;
    }
    for (std::size_t j = 0; j < size; ++j) {
      if (j != best && upper(j) > floor()) return std::nullopt;
    }
    return best;
  }

  template <class Kept>
  T threshold(const Kept& is_kept) const {
    std::array<const T*, 2> top = {&floor(), &floor()};
    for (std::size_t j = 0; j < size; ++j) {
      const T* own = &upper(j);
      for (std::size_t k = 0; k < top.size() && is_kept(j); ++k) {
        if (*own > *top[k]) std::swap(own, top[k]);
      }
    }
    return *top[1];
  }
  T slope_over(std::size_t j, const T& theta) const {
    return upper(j) > theta ? T((upper(j) - theta) / (upper(j) - lower(j))) : T(0);
  }

  /// The rule's slopes for a negative coefficient and for any other, at steps of `stride`. Returns
  /// the number of kept members.
  template <class Kept, class Slope>
  std::size_t slopes(const Kept& is_kept, Slope* over, Slope* under, std::size_t stride) const {
    std::size_t kept = 0;
    double range = 0;
    double middle = -INFINITY;
    for (std::size_t j = 0; j < size; ++j) {
      if (!is_kept(j)) continue;
      ++kept;
      range = std::max(range, upper(j) - floor());
      middle = std::max(middle, lower(j) + upper(j));
    }
    const auto share = [&](std::size_t j) {
      return is_kept(j) ? std::max(8 * (lower(j) + upper(j) - middle) + range, 0.0) : 0;
    };
    double sum = 0;
    for (std::size_t j = 0; j < size; ++j) sum += share(j);
    const double theta = threshold(is_kept);
    for (std::size_t j = 0; j < size; ++j) {
      over[j * stride] = static_cast<Slope>(!is_kept(j) ? 0 : kept == 1 ? 1 : slope_over(j, theta));
      under[j * stride] =
          kept == 1 ? over[j * stride] : static_cast<Slope>(sum > 0 ? share(j) / sum : 0);
    }
    return kept;
  }

  std::size_t first;
  std::size_t size;

 private:
  const Windows& windows_;
  const Ranges<T>& read_;
  std::size_t highest_ = 0;
};

constexpr auto all_kept = [](std::size_t /*member*/) { return true; };

}  // namespace
}  // namespace hullproof
#endif

#define HWY_TARGET_INCLUDE "hullproof/model/operations/largest.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

/// The rule on one window at a time, with a row for each member.
template <class T>
class WindowPull {
 public:
  explicit WindowPull(const PullBack<T>& pass) : pass_(pass), lanes_(pass.above.lanes()) {}

  void pull(const Windows& windows, std::size_t value) {
    listed_ = pass_.choice_at(windows.first(value));
    const std::size_t size = windows.first(value + 1) - windows.first(value);
    is_split_ = false;
    for (std::size_t j = 0; listed_ >= 0 && j < size; ++j)
      is_split_ = is_split_ || pass_.choices->side.is_on(listed_ + j);
    const Window<double> window(windows, value, pass_.read);
    if (const auto leader = window.leader(); leader && listed_ < 0) {
      add_below(window.source(*leader), pass_.above[value]);
      if (pass_.lines != nullptr) pass_.lines->passes[window.first + *leader] = 1;
      return;
    }
    choose_slopes(window);
    for (std::size_t l = 0; l < lanes_; l += vector_lanes<T>) pull_lanes(window, value, l);
    for (std::size_t j = 0; j < size; ++j) {
      if (window.lower(j) != 0 || window.upper(j) != 0) add_below(window.source(j), d_.row(j));
    }
  }

 private:
  void add_below(std::size_t k, const T* d) {
    const T* const before = pass_.below[k];
    T* const after = pass_.below.row(k);
    for (std::size_t l = 0; l < lanes_; l += vector_lanes<T>)
      hn::Store(hn::Load(tag_, before + l) + hn::Load(tag_, d + l), tag_, after + l);
  }

  void choose_slopes(const Window<double>& window) {
    for (Batch<T>* rows : {&over_, &under_, &d_}) {
      if (rows->width() >= window.size) continue;
      rows->reset(window.size, lanes_);
      rows->in_order();
    }
    window.slopes(all_kept, over_.row(0), under_.row(0), lanes_);
    const bool is_tuned = listed_ >= 0 && pass_.choices->are_tuned;
    for (std::size_t j = 0; j < window.size; ++j) {
      const auto over = hn::Set(tag_, over_.row(j)[0]);
      const auto under = hn::Set(tag_, under_.row(j)[0]);
      for (std::size_t l = 0; l < lanes_; l += vector_lanes<T>) {
        const auto given =
            listed_ < 0 ? under : hn::Load(tag_, pass_.choices->slope[listed_ + j] + l);
        hn::Store(listed_ < 0 || is_tuned ? over : given, tag_, over_.row(j) + l);
        hn::Store(given, tag_, under_.row(j) + l);
      }
    }
    for (std::size_t l = 0; is_split_ && l < lanes_; ++l) {
      const auto is_kept = [&](std::size_t j) { return pass_.choices->side[listed_ + j][l] >= 0; };
      std::size_t kept = 0;
      for (std::size_t j = 0; j < window.size; ++j) kept += is_kept(j) ? 1 : 0;
      if (kept == window.size) continue;
      if (is_tuned) window.slopes(is_kept, over_.row(0) + l, d_.row(0) + l, lanes_);
      for (std::size_t j = 0; j < window.size; ++j) {
        if (!is_kept(j) || kept == 1) under_.row(j)[l] = over_.row(j)[l] = is_kept(j) ? 1 : 0;
      }
    }
  }

  void pull_lanes(const Window<double>& window, std::size_t value, std::size_t l) {
    const auto zero = hn::Zero(tag_);
    const auto c = hn::Load(tag_, pass_.above[value] + l);
    // A dropped member's multiplier adds its lead over the member that gives the value, if known.
    auto multipliers = zero;
    for (std::size_t j = 0; is_split_ && j < window.size; ++j)
      multipliers = multipliers + multiplier(j, l);
    auto rest = c;
    auto at_lower = zero;
    for (std::size_t j = 0; j < window.size; ++j) {
      const auto slope = hn::IfThenElse(c < zero, hn::Load(tag_, over_.row(j) + l),
                                        hn::Load(tag_, under_.row(j) + l));
      auto d = c * slope;
      if (is_split_) d = d + multiplier(j, l) - hn::IfThenElseZero(side(j, l) > zero, multipliers);
      hn::Store(d, tag_, d_.row(j) + l);
      hn::Store(slope, tag_, over_.row(j) + l);
      rest = rest - hn::Max(d, zero);
      at_lower = hn::MulAdd(hn::Min(d, zero), all(window.lower(j)), at_lower);
    }
    auto least = all(INFINITY);
    auto level = zero;
    auto winner = zero;
    for (std::size_t j = 0; j < window.size; ++j) {
      const auto negative = hn::Min(hn::Load(tag_, d_.row(j) + l), zero);
      const auto factor = rest - negative;
      const auto own = hn::IfThenElse(factor < zero, all(std::max(window.upper(j), window.floor())),
                                      all(window.floor()));
      const auto term = hn::MulAdd(factor, own, negative * all(window.lower(j)));
      const auto is_lower = is_split_ ? hn::AndNot(side(j, l) < zero, term < least) : term < least;
      least = hn::IfThenElse(is_lower, term, least);
      level = hn::IfThenElse(is_lower, own, level);
      winner = hn::IfThenElse(is_lower, all(static_cast<double>(j)), winner);
    }
    // A form that is not a number has no least term, and must not seem to have a large one.
    least = hn::IfThenElse(least == all(INFINITY), all(NAN), least);
    hn::Store(hn::Load(tag_, pass_.total + l) + least - at_lower, tag_, pass_.total + l);
    if (pass_.lines == nullptr) return;
    // The line goes through the point at which the least is reached.
    auto intercept = level;
    for (std::size_t j = 0; j < window.size; ++j) {
      const auto slope = hn::Load(tag_, over_.row(j) + l);
      const auto rests =
          hn::AndNot(winner == all(static_cast<double>(j)), hn::Load(tag_, d_.row(j) + l) < zero);
      intercept =
          hn::NegMulAdd(slope, hn::IfThenElse(rests, all(window.lower(j)), level), intercept);
      hn::Store(slope, tag_, pass_.lines->slopes.row(window.first + j) + l);
    }
    hn::Store(intercept, tag_, pass_.lines->intercepts.row(value) + l);
  }

  hn::Vec<Tag<T>> all(double number) const { return hn::Set(tag_, static_cast<T>(number)); }
  hn::Vec<Tag<T>> side(std::size_t j, std::size_t l) const {
    return hn::Load(tag_, pass_.choices->side[listed_ + j] + l);
  }
  hn::Vec<Tag<T>> multiplier(std::size_t j, std::size_t l) const {
    return hn::IfThenElseZero(side(j, l) < hn::Zero(tag_),
                              hn::Load(tag_, pass_.choices->multiplier[listed_ + j] + l));
  }

  const PullBack<T>& pass_;
  std::size_t lanes_;
  Tag<T> tag_;
  /// The row of the window's first member among the choices. The others follow it.
  std::int32_t listed_ = -1;
  bool is_split_ = false;
  Batch<T> over_, under_, d_;
};

template <class T>
void pull_largest(const Windows& windows, const PullBack<T>& pass) {
  WindowPull<T> rule(pass);
  for (const std::uint32_t i : pass.above.rows()) rule.pull(windows, i);
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {
namespace {

template <class T>
Envelope<T> window_envelope(const Window<T>& window, const Ranges<T>& read, bool conditions) {
  const auto is_kept = [&](std::size_t j) { return !read.is_dropped(window.first + j); };
  std::size_t kept = 0;
  std::size_t top = 0;
  for (std::size_t j = 0; j < window.size; ++j) {
    if (is_kept(j) && (kept++ == 0 || window.upper(j) > window.upper(top))) top = j;
  }
  Envelope<T> envelope;
  if (const auto leader = kept == 1 ? top : window.leader(); leader && is_kept(*leader)) {
    envelope.member = window.first + *leader;
    for (std::size_t j = 0; conditions && j < window.size; ++j) {
      if (j != *leader)
        envelope.rows.push_back({0, {{*envelope.member, 1}, {window.first + j, -1}}, T(0), {}});
    }
    return envelope;
  }
  envelope.ends = {window.floor(), std::max(window.floor(), window.upper(top))};
  const T theta = window.threshold(is_kept);
  typename Envelope<T>::Row over{1, {}, {}, {}};
  T most = theta;
  for (std::size_t j = 0; j < window.size; ++j) {
    envelope.rows.push_back({1, {{window.first + j, -1}}, T(0), {}});
    const T slope = is_kept(j) ? window.slope_over(j, theta) : T(0);
    if (slope == 0) continue;
    over.terms.emplace_back(window.first + j, -slope);
    most -= slope * window.lower(j);
  }
  over.most = most;
  envelope.rows.push_back(std::move(over));
  return envelope;
}

}  // namespace

RunError Largest::run_error(std::size_t value, const double* /*inputs*/, const double* errors,
                            const std::function<double(double, double)>& /*excess*/) const {
  double bound = 0;
  for (std::size_t m = windows.first(value); m < windows.first(value + 1); ++m)
    bound = std::max(bound, errors[windows[m]]);
  return {bound, bound, {}};
}

/// That of a rectifier on the member's lead over the others.
void Largest::gaps(const Ranges<double>& read, std::span<double> by_member) const {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Window<double> window(windows, i, read);
    std::array<double, 2> lowers = {-INFINITY, -INFINITY};
    std::array<double, 2> uppers = lowers;
    for (std::size_t j = 0; j < window.size; ++j) {
      lowers = {std::max(lowers[0], window.lower(j)),
                std::clamp(window.lower(j), lowers[1], lowers[0])};
      uppers = {std::max(uppers[0], window.upper(j)),
                std::clamp(window.upper(j), uppers[1], uppers[0])};
    }
    for (std::size_t j = 0; j < window.size; ++j) {
      const double behind = uppers[window.upper(j) == uppers[0] ? 1 : 0] - window.lower(j);
      const double ahead = window.upper(j) - lowers[window.lower(j) == lowers[0] ? 1 : 0];
      by_member[window.first + j] =
          behind > 0 && ahead > 0 ? behind * (ahead / (behind + ahead)) : 0;
    }
  }
}

void Largest::default_slopes(const Ranges<double>& read, std::span<double> by_member) const {
  std::vector<double> over(by_member.size());
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Window<double> window(windows, i, read);
    window.slopes(all_kept, &over[window.first], &by_member[window.first], 1);
  }
}

void Largest::pull_back(const PullBack<float>& pass) const {
  HULLPROOF_KERNEL(pull_largest<float>)(windows, pass);
}

void Largest::pull_back(const PullBack<double>& pass) const {
  HULLPROOF_KERNEL(pull_largest<double>)(windows, pass);
}

/// In the first branch the member gives the value, and in the second it is dropped.
std::vector<Fixing> Largest::branch(std::size_t member, bool second, const Ranges<double>& read,
                                    std::span<const std::int8_t> sides) const {
  const Window<double> window(windows, windows.owner(member), read);
  std::vector<Fixing> fixings;
  std::vector<std::size_t> kept;
  for (std::size_t j = 0; j < window.size; ++j) {
    if (sides[j] < 0) continue;
    second == (window.first + j == member) ? fixings.push_back({window.first + j, -1})
                                           : kept.push_back(j);
  }
  // One that the other kept members cannot pass gives the value too.
  if (kept.size() > 1)
    std::erase_if(kept, [&](std::size_t j) { return window.upper(j) <= window.floor(); });
  const bool is_alone = fixings.size() + 1 == window.size - std::ranges::count(sides, -1);
  if (kept.size() == 1 && (is_alone || window.lower(kept[0]) == window.floor()))
    fixings.push_back({window.first + kept[0], 1});
  return fixings;
}

Envelope<double> Largest::envelope(std::size_t value, const Ranges<double>& read,
                                   bool conditions) const {
  return window_envelope({windows, value, read}, read, conditions);
}

Envelope<Rational> Largest::envelope(std::size_t value, const Ranges<Rational>& read,
                                     bool conditions) const {
  return window_envelope({windows, value, read}, read, conditions);
}

Rational Largest::least(std::size_t value, const Rational& c, const Vector& d,
                        const Ranges<Rational>& read) const {
  const Window<Rational> window(windows, value, read);
  Rational rest = c;
  Rational at_lower = 0;
  for (std::size_t j = 0; j < window.size; ++j)
    d[j] > 0 ? rest -= d[j] : at_lower += d[j] * window.lower(j);
  Vector terms;
  for (std::size_t j = 0; j < window.size; ++j) {
    if (read.is_dropped(window.first + j)) continue;
    const Rational negative = std::min<Rational>(d[j], 0);
    const Rational& level =
        rest < negative ? std::max(window.upper(j), window.floor()) : window.floor();
    terms.emplace_back((rest - negative) * level + negative * window.lower(j));
  }
  return std::ranges::min(terms) - at_lower;
}

bool Largest::list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const {
  for (std::uint32_t i = 0; i < windows.size(); ++i) {
    auto base = static_cast<std::uint32_t>(windows.first(i));
    for (std::uint32_t m = base; m < windows.first(i + 1); ++m)
      base = read.lower[windows[m]] > read.lower[windows[base]] ? m : base;
    const auto of_base = static_cast<std::uint32_t>(windows[base]);
    for (auto m = static_cast<std::uint32_t>(windows.first(i)); m < windows.first(i + 1); ++m) {
      if (m == base) {
        all.push_back({i, m, of_base, std::nullopt, 1, 1, false});
      } else if (read.upper[windows[m]] > read.lower[of_base]) {
        all.push_back({i, m, static_cast<std::uint32_t>(windows[m]), of_base, 0, 1, true});
      }
    }
  }
  return true;
}

}  // namespace hullproof
#endif
