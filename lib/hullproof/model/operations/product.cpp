// With X and Y within the bounds, x · y is Yx + Xy − XY + (x − X)(y − Y). The last term is least
// at a corner of the box. At the corners X, Y this gives McCormick's four planes (1976), and along
// a diagonal it gives the mixes of two of them.
#include "hullproof/model/operations/product.hpp"

#include <cmath>

#include "hullproof/model/operations/arguments.hpp"

#define HWY_TARGET_INCLUDE "hullproof/model/operations/product.cpp"
#include "hullproof/simd/each_target.hpp"

HWY_BEFORE_NAMESPACE();
namespace hullproof::HWY_NAMESPACE {

/// Adds a · b to a row.
template <class T>
HWY_INLINE void add_product(const T* a, const T* b, Batch<T>& to, std::size_t row) {
  const Tag<T> tag;
  const T* const before = to[row];
  for (std::size_t l = 0; l < to.lanes(); l += vector_lanes<T>) {
    hn::Store(hn::MulAdd(hn::Load(tag, a + l), hn::Load(tag, b + l), hn::Load(tag, before + l)),
              tag, to.row(row) + l);
  }
}

template <class T>
void run_product(const Windows& windows, const Batch<T>& inputs, Batch<T>& outputs) {
  outputs.clear();
  for (std::size_t i = 0; i < windows.size(); ++i) {
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); m += 2)
      add_product(inputs[windows[m]], inputs[windows[m + 1]], outputs, i);
  }
}

template <class T>
void derive_product(const Windows& windows, const Derivative<T>& product) {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); ++m) {
      add_product(product.inputs[windows[m ^ 1]], product.from[product.transposed ? i : windows[m]],
                  product.to, product.transposed ? windows[m] : i);
    }
  }
}

template <class T, bool is_narrowed>
class PairPull {
 public:
  PairPull(const Windows& windows, const PullBack<T>& pass) : windows_(windows), pass_(pass) {
    if constexpr (is_narrowed) {
      for (Batch<T>* rows : {&lower_, &width_}) rows->reset(pass.below.width(), lanes_);
      for (std::size_t j = 0; j < pass.below.width(); ++j) {
        lower_.fill(j, static_cast<T>(pass.read.lower[j]));
        width_.fill(j, static_cast<T>(pass.read.upper[j] - pass.read.lower[j]));
      }
      for (const Narrowing& own : pass.narrowings) {
        lower_.row(own.value)[own.lane] = static_cast<T>(own.lower);
        width_.row(own.value)[own.lane] = static_cast<T>(own.upper - own.lower);
      }
    }
  }

  void run() {
    for (const std::uint32_t i : pass_.above.rows()) {
      const std::size_t end = windows_.first(i + 1);
      for (std::size_t m = windows_.first(i); m < end; ++m) pass_.below.edit(windows_[m]);
      for (std::size_t l = 0; l < lanes_; l += vector_lanes<T>) {
        const Vector c = hn::Load(tag_, pass_.above[i] + l);
        Vector intercept = hn::Zero(tag_);
        for (std::size_t m = windows_.first(i); m < end; m += 2)
          intercept = intercept + pull_pair(c, m, l);
        hn::Store(hn::MulAdd(c, intercept, hn::Load(tag_, pass_.total + l)), tag_, pass_.total + l);
        if (pass_.lines != nullptr) hn::Store(intercept, tag_, pass_.lines->intercepts.edit(i) + l);
      }
    }
  }

 private:
  using Vector = hn::Vec<Tag<T>>;

  HWY_INLINE Vector all(double x) const { return hn::Set(tag_, static_cast<T>(x)); }
  HWY_INLINE Vector lower(std::size_t j, std::size_t l) const {
    return is_narrowed ? hn::Load(tag_, lower_[j] + l) : all(pass_.read.lower[j]);
  }
  HWY_INLINE Vector width(std::size_t j, std::size_t l) const {
    return is_narrowed ? hn::Load(tag_, width_[j] + l)
                       : all(pass_.read.upper[j] - pass_.read.lower[j]);
  }

  /// Returns the plane's intercept.
  HWY_INLINE Vector pull_pair(Vector c, std::size_t m, std::size_t l) {
    const std::size_t x = windows_[m];
    const std::size_t y = windows_[m + 1];
    const std::int32_t k = pass_.choice_at(m);
    const Vector position = k < 0 ? all(0.5) : hn::Load(tag_, pass_.choices->slope[k] + l);
    const auto is_above = c < hn::Zero(tag_);
    const Vector along_x = width(x, l);
    const Vector along_y = hn::IfThenElse(is_above, hn::Neg(width(y, l)), width(y, l));
    const Vector start_y = lower(y, l) + hn::IfThenElseZero(is_above, width(y, l));
    const Vector at_x = hn::MulAdd(position, along_x, lower(x, l));
    const Vector at_y = hn::MulAdd(position, along_y, start_y);
    pass_on(c, m, l, at_y, along_y, hn::MulAdd(all(0.5), along_x, lower(x, l)));
    pass_on(c, m + 1, l, at_x, along_x, hn::MulAdd(all(0.5), along_y, start_y));
    return hn::NegMulAdd(at_x, at_y, position * (position - all(1)) * along_x * along_y);
  }

  HWY_INLINE void pass_on(Vector c, std::size_t m, std::size_t l, Vector slope, Vector rate,
                          Vector pivot) {
    T* const below = pass_.below.row(windows_[m]) + l;
    hn::Store(hn::MulAdd(c, slope, hn::Load(tag_, below)), tag_, below);
    if (pass_.lines == nullptr) return;
    hn::Store(slope, tag_, pass_.lines->slopes.row(m) + l);
    if (pass_.choice_at(m & ~std::size_t{1}) < 0) return;
    hn::Store(c * rate, tag_, pass_.lines->rates.row(m) + l);
    hn::Store(pivot, tag_, pass_.lines->pivots.row(m) + l);
  }

  const Windows& windows_;
  const PullBack<T>& pass_;
  std::size_t lanes_ = pass_.above.lanes();
  Tag<T> tag_;
  Batch<T> lower_, width_;
};

template <class T>
void pull_product(const Windows& windows, const PullBack<T>& pass) {
  pass.narrowings.empty() ? PairPull<T, false>(windows, pass).run()
                          : PairPull<T, true>(windows, pass).run();
}

}  // namespace hullproof::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hullproof {
namespace {

template <class T>
void write_sums(const Windows& windows, const Ranges<T>& read, T* lower, T* upper) {
  for (std::size_t i = 0; i < windows.size(); ++i) {
    lower[i] = upper[i] = 0;
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); m += 2) {
      const std::size_t x = windows[m];
      const std::size_t y = windows[m + 1];
      const auto [least, most] =
          std::minmax<T>({read.lower[x] * read.lower[y], read.lower[x] * read.upper[y],
                          read.upper[x] * read.lower[y], read.upper[x] * read.upper[y]});
      lower[i] += least;
      upper[i] += most;
    }
  }
}

}  // namespace

void Product::fit(std::size_t source_width) {
  windows.require_within(source_width);
  std::vector<std::size_t> counts(source_width);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    if (windows.first(i + 1) % 2 != 0) throw InputError("a product has a member without a partner");
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); ++m)
      repeats_ = std::max(repeats_, ++counts[windows[m]]);
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); ++m) counts[windows[m]] = 0;
  }
}

void Product::run(const Batch<float>& inputs, Batch<float>& outputs) const {
  HULLPROOF_KERNEL(run_product<float>)(windows, inputs, outputs);
}

void Product::run(const Batch<double>& inputs, Batch<double>& outputs) const {
  HULLPROOF_KERNEL(run_product<double>)(windows, inputs, outputs);
}

void Product::derive(const Derivative<float>& product) const {
  HULLPROOF_KERNEL(derive_product<float>)(windows, product);
}

void Product::derive(const Derivative<double>& product) const {
  HULLPROOF_KERNEL(derive_product<double>)(windows, product);
}

/// The second derivative pairs each member with its partner, as the first does.
void Product::bend(const Bend& pass) const {
  derive(
      Derivative<double>{pass.input_rates, pass.outputs, pass.gradients, pass.input_pulls, true});
}

void Product::interval(const Ranges<double>& read, double* lower, double* upper) const {
  write_sums(windows, read, lower, upper);
}

void Product::interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const {
  write_sums(windows, read, lower, upper);
  for (std::size_t i = 0; i < windows.size(); ++i) widen_if_long(lower[i], upper[i], 0);
}

bool Product::is_tight(const Ranges<double>& read) const {
  for (std::size_t m = 0; m < windows.members(); m += 2) {
    if (!is_linear(read, m)) return false;
  }
  return true;
}

double Product::slack(const Ranges<double>& read, double step) const {
  double reach = 0;
  double widths = 0;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    double sum = 0;
    for (std::size_t m = windows.first(i); m < windows.first(i + 1); ++m) {
      const double own = std::max(-read.lower[windows[m]], read.upper[windows[m]]);
      reach = std::max(reach, own);
      // Doubles lose a share of the product itself.
      sum += read.upper[windows[m]] - read.lower[windows[m]] + 0x1p-20 * own;
    }
    widths = std::max(widths, sum);
  }
  const double members = 1.0 * windows.members() / windows.size();
  return 0x1p-29 * repeats_ * reach * widths + members * step * (1 + reach);
}

void Product::gaps(const Ranges<double>& read, std::span<double> by_member) const {
  const auto width = [&](std::size_t m) { return read.upper[windows[m]] - read.lower[windows[m]]; };
  for (std::size_t m = 0; m < by_member.size(); m += 2)
    by_member[m] = by_member[m + 1] = is_linear(read, m) ? 0 : width(m) * width(m + 1) / 4;
}

void Product::pull_back(const PullBack<float>& pass) const {
  HULLPROOF_KERNEL(pull_product<float>)(windows, pass);
}

void Product::pull_back(const PullBack<double>& pass) const {
  HULLPROOF_KERNEL(pull_product<double>)(windows, pass);
}

bool Product::list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const {
  for (std::uint32_t i = 0; i < windows.size(); ++i) {
    for (auto m = static_cast<std::uint32_t>(windows.first(i)); m < windows.first(i + 1); ++m) {
      all.push_back({i, m, static_cast<std::uint32_t>(windows[m]), std::nullopt,
                     read.lower[windows[m ^ 1]], read.upper[windows[m ^ 1]], true});
    }
  }
  return true;
}

}  // namespace hullproof
#endif
