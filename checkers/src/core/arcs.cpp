#include "arcs.hpp"

#include "functions.hpp"

namespace hullproof_check {
namespace {

template <class Real>
class Arcs {
 public:
  using Function = Curve::Function;

  Arcs(Function f, bool for_range) : f_(f), for_range_(for_range) {}

  Corners<Real> between(const Real& l, const Real& u) && {
    if (has_many_waves(l, u)) {
      corners_.add_box(l, u, -1, 1);
      return std::move(corners_);
    }
    last_ = tangent_at(l);
    corners_.add_to_both(l, last_.value);
    if (l.middle() == u.middle() && l.exponent() == u.exponent() && l.radius() == u.radius() &&
        (for_range_ || l.radius() == 0))
      return std::move(corners_);
    auto [is_convex, inflections] = is_wave() ? wave_shape(l, u) : shape(l);
    for (const Real& inflection : inflections) {
      if ((inflection - u).sign() > 0) break;
      if ((inflection - l).sign() >= 0) add_arc(held(inflection, l, u), is_convex);
      is_convex = !is_convex;
    }
    add_arc(u, is_convex);
    return std::move(corners_);
  }

  /// The slope is monotone on each arc.
  std::pair<Real, Real> slopes(const Real& l, const Real& u) const {
    if (has_many_waves(l, u)) return {-1, 1};
    const Tangent first = tangent_at(l);
    require(!first.is_vertical, "a root may have no slope");
    std::pair<Real, Real> range = {first.slope, first.slope};
    const auto add = [&](const Real& t) {
      const Real slope = tangent_at(t).slope;
      range = {smaller(range.first, slope), larger(range.second, slope)};
    };
    add(u);
    for (const Real& inflection : (is_wave() ? wave_shape(l, u) : shape(l)).second) {
      if ((inflection - u).sign() <= 0 && (inflection - l).sign() >= 0) add(inflection);
    }
    return range;
  }

 private:
  using Of = Functions<Real>;

  bool is_wave() const { return f_ == Function::sin || f_ == Function::cos; }
  bool has_many_waves(const Real& l, const Real& u) const {
    return is_wave() &&
           (!Of::is_moderate(l) || !Of::is_moderate(u) || ((u - l) * 7 - 100).sign() > 0);
  }

  struct Tangent {
    Real t;
    Real value;
    Real slope;
    /// That of a root at 0, which has no slope.
    bool is_vertical = false;
  };
  /// Whether the first arc is convex, and where each arc but the last ends.
  using Shape = std::pair<bool, std::vector<Real>>;

  Shape shape(const Real& l) const {
    switch (f_) {
      case Function::log:
      case Function::sqrt:
        return {false, {}};
      case Function::reciprocal:
        return {l.sign() > 0, {}};
      case Function::cube:
        return {false, {Real(0)}};
      case Function::sigmoid:
      case Function::tanh:
      case Function::erf:
        return {true, {Real(0)}};
      case Function::silu:
        return {false, {-Of::silu_inflection(), Of::silu_inflection()}};
      case Function::gelu:
        return {false, {-Of::root_of_two(), Of::root_of_two()}};
      default:
        return {true, {}};
    }
  }

  /// The sine is concave from kπ to (k + 1)π for an even k, and the cosine is a quarter turn ahead.
  Shape wave_shape(const Real& l, const Real& u) const {
    const Real shift = f_ == Function::cos ? Real(1, 0, -1) : 0;
    typename Real::Whole k = Of::whole_below(l / Of::pi() + shift);
    Shape found = {k % 2 != 0, {}};
    do {
      found.second.push_back((Real(++k, 0, 0) - shift) * Of::pi());
    } while ((found.second.back() - u).sign() <= 0);
    return found;
  }

  /// σ(t) and its slope, from an exp that is at most about 1.
  static std::pair<Real, Real> logistic(const Real& t) {
    const Real e = Of::exp(t.middle() < 0 ? t : -t);
    const Real larger_part = (e + 1).inverse();
    return {t.middle() < 0 ? e * larger_part : larger_part, e * larger_part * larger_part};
  }

  Tangent tangent_at(const Real& t) const {
    switch (f_) {
      case Function::exp: {
        const Real e = Of::exp(t);
        return {t, e, e};
      }
      case Function::log:
        return {t, Of::log(t), t.inverse()};
      case Function::sqrt: {
        const Real root = Of::sqrt(t);
        return {t, root, t.is_zero() ? t : root.doubled(1).inverse(), t.is_zero()};
      }
      case Function::reciprocal: {
        const Real inverse = t.inverse();
        return {t, inverse, -(inverse * inverse)};
      }
      case Function::square:
        return {t, t * t, t * 2};
      case Function::cube:
        return {t, t * t * t, t * t * 3};
      case Function::sin:
      case Function::cos: {
        const auto [sin, cos] = Of::sin_and_cos(t);
        return f_ == Function::sin ? Tangent{t, sin, cos} : Tangent{t, cos, -sin};
      }
      case Function::sigmoid: {
        const auto [value, slope] = logistic(t);
        return {t, value, slope};
      }
      case Function::tanh: {
        const auto [value, slope] = logistic(t * 2);
        return {t, value * 2 - 1, slope * 4};
      }
      case Function::erf: {
        const auto [share, density] = Of::normal(t * Of::root_of_two());
        return {t, share * 2 - 1, density * 2 * Of::root_of_two()};
      }
      case Function::softplus: {
        const Real excess = Of::log(Of::exp(t.middle() < 0 ? t : -t) + 1);
        return {t, t.middle() < 0 ? excess : t + excess, logistic(t).first};
      }
      case Function::elu: {
        const Real e = Of::exp(smaller(t, Real(0)));
        return {t, larger(t, Real(0)) + (e - 1), e};
      }
      case Function::silu: {
        const auto [value, slope] = logistic(t);
        return {t, t * value, value + t * slope};
      }
      case Function::gelu: {
        const auto [share, density] = Of::normal(t);
        return {t, t * share, share + t * density};
      }
    }
    reject("the curve is unknown");
  }

  /// A point beyond both tangents, near where they meet. The share of the way from `steep` needs
  /// no proof, and has most digits when that is the steeper one.
  static Corner<Real> meeting(const Tangent& steep, const Tangent& other, bool is_convex) {
    const Real way = other.t - steep.t;
    const Real divisor = ((steep.slope - other.slope) * way).centre();
    Real share = 0;
    if (!steep.is_vertical && !divisor.is_zero())
      share = ((other.value - steep.value - other.slope * way) / divisor).centre();
    const Real offset = way * (share.middle() < 0 ? 0 : (share - 1).sign() < 0 ? share : 1);
    const Real from_steep = steep.value + steep.slope * offset;
    const Real from_other = other.value + other.slope * (offset - way);
    return {steep.t + offset,
            is_convex ? smaller(from_steep, from_other) : -larger(from_steep, from_other)};
  }

  /// From the last tangent on. The segment between two corners in a row lies beyond the tangent
  /// that they share.
  void add_arc(const Real& end, bool is_convex) {
    const Real start = last_.t;
    const Tangent at_end = tangent_at(end);
    const bool is_monotone = last_.slope.sign() * at_end.slope.sign() > 0;
    for (int part = 1; part <= 4 && !(for_range_ && is_monotone); ++part) {
      const Real t = (start * (4 - part) + end * part).doubled(-2).centre();
      const Tangent next = part == 4 ? at_end : tangent_at(held(t, start, end));
      const bool starts_steeper =
          last_.is_vertical || (last_.slope * last_.slope - next.slope * next.slope).middle() > 0;
      corners_.sides[is_convex ? 0 : 1].push_back(starts_steeper ? meeting(last_, next, is_convex)
                                                                 : meeting(next, last_, is_convex));
      last_ = next;
    }
    last_ = at_end;
    corners_.add_to_both(end, at_end.value);
  }

  Function f_;
  bool for_range_;
  Tangent last_;
  Corners<Real> corners_;
};

}  // namespace

template <class Real>
Corners<Real> corners_of(Curve::Function f, const Real& l, const Real& u, bool for_range) {
  return Arcs<Real>(f, for_range).between(l, u);
}
template Corners<ShortBall> corners_of(Curve::Function, const ShortBall&, const ShortBall&, bool);
template Corners<LongBall> corners_of(Curve::Function, const LongBall&, const LongBall&, bool);

template <class Real>
std::pair<Real, Real> slope_range(Curve::Function f, const Real& l, const Real& u) {
  return Arcs<Real>(f, true).slopes(l, u);
}
template std::pair<ShortBall, ShortBall> slope_range(Curve::Function, const ShortBall&,
                                                     const ShortBall&);
template std::pair<LongBall, LongBall> slope_range(Curve::Function, const LongBall&,
                                                   const LongBall&);

}  // namespace hullproof_check
