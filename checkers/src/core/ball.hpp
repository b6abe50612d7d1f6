// Real numbers that are known within a radius. Each result holds every value that the operation
// can have on the numbers in its arguments.
#pragma once

#include <algorithm>
#include <bit>

#include "matrix.hpp"

namespace hullproof_check {

inline long digits_of(const Integer& value) {
  return value == 0 ? 0 : static_cast<long>(bits_of(value));
}
inline long digits_of(Int128 value) {
  const __uint128_t size = value < 0 ? -value : value;
  const std::uint64_t high = size >> 64;
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(size));
}

/// The numbers from middle − radius to middle + radius, times 2^exponent. Both integers have at
/// most `digits` + 1 bits, and nothing on the way has more than twice that and 3.
template <class Int, long precision>
class Ball {
 public:
  using Whole = Int;
  static constexpr long digits = precision;

  Ball(int value = 0) : middle_(value) {}
  Ball(Int middle, Int radius, long exponent)
      : middle_(std::move(middle)), radius_(std::move(radius)), exponent_(exponent) {
    if (const long excess = top() - exponent_ - digits; excess > 0) move_to(exponent_ + excess);
  }

  const Int& middle() const { return middle_; }
  const Int& radius() const { return radius_; }
  long exponent() const { return exponent_; }
  /// The middle and the radius are below 2 to this power.
  long top() const { return exponent_ + std::max(digits_of(middle_), digits_of(radius_)); }
  bool is_zero() const { return middle_ == 0 && radius_ == 0; }
  /// 0 unless all its numbers have one sign.
  int sign() const { return middle_ > radius_ ? 1 : middle_ < -radius_ ? -1 : 0; }

  /// One number near the middle, for choices that need no proof.
  Ball centre() const {
    Ball own = *this;
    own.radius_ = 0;
    return own;
  }
  Ball doubled(long times) const {
    Ball own = *this;
    own.exponent_ += times;
    return own;
  }
  /// By the magnitude of `room`.
  Ball widened(const Ball& room) const {
    return *this + Ball(0, size_of(room.middle_) + room.radius_, room.exponent_);
  }
  /// The same numbers and perhaps more, in multiples of 2^exponent. They must fit.
  Ball in_units(long exponent) const {
    Ball own = *this;
    own.move_to(exponent);
    return own;
  }

  Ball inverse() const {
    require(sign() != 0, "a divisor may be 0");
    const long shift = digits_of(middle_) + digits;
    Int quotient = (Int(1) << shift) / middle_;
    Int error = 2;
    if (radius_ != 0) error += (size_of(quotient) + 1) * radius_ / (size_of(middle_) - radius_);
    return {std::move(quotient), std::move(error), -shift - exponent_};
  }

  friend Ball operator-(Ball a) {
    a.middle_ = -a.middle_;
    return a;
  }
  friend Ball operator+(Ball a, Ball b) {
    if (a.is_zero()) return b;
    if (b.is_zero()) return a;
    const long unit =
        std::max(std::min(a.exponent_, b.exponent_), std::max(a.top(), b.top()) - 2 * digits);
    a.move_to(unit);
    b.move_to(unit);
    a.middle_ += b.middle_;
    a.radius_ += b.radius_;
    return {std::move(a.middle_), std::move(a.radius_), unit};
  }
  friend Ball operator-(Ball a, Ball b) { return std::move(a) + -std::move(b); }
  friend Ball operator*(const Ball& a, const Ball& b) {
    return {a.middle_ * b.middle_,
            size_of(a.middle_) * b.radius_ + (size_of(b.middle_) + b.radius_) * a.radius_,
            a.exponent_ + b.exponent_};
  }
  friend Ball operator/(const Ball& a, const Ball& b) { return a * b.inverse(); }

  /// It holds both, and all that lies between them.
  friend Ball span_of(const Ball& a, const Ball& b) { return (a + b).widened(a - b).doubled(-1); }
  friend Ball larger(const Ball& a, const Ball& b) {
    const int order = (a - b).sign();
    return order > 0 ? a : order < 0 ? b : span_of(a, b);
  }
  friend Ball smaller(const Ball& a, const Ball& b) { return -larger(-a, -b); }
  friend Ball held(const Ball& t, const Ball& lower, const Ball& upper) {
    return larger(lower, smaller(t, upper));
  }

 private:
  static Int size_of(const Int& value) { return value < 0 ? Int(-value) : value; }

  void move_to(long unit) {
    if (unit <= exponent_ && !is_zero()) {
      middle_ <<= exponent_ - unit;
      radius_ <<= exponent_ - unit;
    } else if (unit > exponent_) {
      // A longer shift would give the same integers.
      const long shift = std::min(unit - exponent_, top() - exponent_ + 1);
      Int rounded = middle_ >> shift;
      const bool is_exact = radius_ == 0 && Int(rounded << shift) == middle_;
      if (!is_exact) radius_ = (radius_ >> shift) + 2;
      middle_ = std::move(rounded);
    }
    exponent_ = unit;
  }

  Int middle_;
  Int radius_ = 0;
  long exponent_ = 0;
};

/// For a proof on the grid.
using ShortBall = Ball<Int128, 60>;
/// For one in fractions, and for the values at a point.
using LongBall = Ball<Integer, 144>;

inline LongBall ball_of(const Rational& t) {
  return LongBall(t.get_num(), 0, 0) * (mpz_popcount(t.get_den_mpz_t()) == 1
                                            ? LongBall(1, 0, 1 - digits_of(t.get_den()))
                                            : LongBall(t.get_den(), 0, 0).inverse());
}

inline ShortBall short_ball(const LongBall& value) {
  const LongBall cut = value.in_units(value.top() - ShortBall::digits);
  return {to_machine(cut.middle()), to_machine(cut.radius()), cut.exponent()};
}

/// The least of its numbers.
inline Rational lower_end(const LongBall& t) {
  return shifted(Rational(t.middle() - t.radius()), t.exponent());
}
inline Rational upper_end(const LongBall& t) { return -lower_end(-t); }

}  // namespace hullproof_check
