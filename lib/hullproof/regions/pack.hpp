// One number for each of several forms or points, in two vector registers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

// GCC compiles such a function twice, with all that it calls, and the loader picks the copy that
// the processor can run.
#if defined(__x86_64__) && !defined(__clang__)
#define HULLPROOF_ON_PACKS [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define HULLPROOF_ON_PACKS
#endif

namespace hullproof {

/// For the body of a template's member, on whose definition GCC ignores that mark.
template <class Body>
HULLPROOF_ON_PACKS auto on_packs(const Body& body) {
  return body();
}

/// GCC 12 does not align a result that is thrown away, so none may be.
template <class T>
struct alignas(64) [[nodiscard]] Pack {
  static constexpr std::size_t lanes = 64 / sizeof(T);
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  using Half [[gnu::vector_size(32)]] = T;
  using HalfBits [[gnu::vector_size(32)]] = Bits;

  Half low = {};
  Half high = {};

  Pack() = default;
  Pack(const Half& first, const Half& second) : low(first), high(second) {}
  Pack(T value) {
    // In a cloned function, GCC makes a broadcast of this spelling and of no shorter one.
    T same[lanes / 2];
    for (T& lane : same) lane = value;
    std::memcpy(&low, same, sizeof low);
    high = low;
  }

  T operator[](std::size_t lane) const { return reinterpret_cast<const T*>(this)[lane]; }
  void set(std::size_t lane, T value) { reinterpret_cast<T*>(this)[lane] = value; }

  friend Pack operator+(const Pack& a, const Pack& b) { return {a.low + b.low, a.high + b.high}; }
  friend Pack operator-(const Pack& a, const Pack& b) { return {a.low - b.low, a.high - b.high}; }
  friend Pack operator*(const Pack& a, const Pack& b) { return {a.low * b.low, a.high * b.high}; }
  friend Pack operator/(const Pack& a, const Pack& b) { return {a.low / b.low, a.high / b.high}; }
  friend Pack operator-(const Pack& a) { return {-a.low, -a.high}; }
  Pack& operator+=(const Pack& b) { return *this = *this + b; }
  Pack& operator-=(const Pack& b) { return *this = *this - b; }

  /// a < b ? yes : no, in each lane.
  friend Pack if_less(const Pack& a, const Pack& b, const Pack& yes, const Pack& no) {
    return {a.low < b.low ? yes.low : no.low, a.high < b.high ? yes.high : no.high};
  }
  friend Pack smaller(const Pack& a, const Pack& b) { return if_less(a, b, a, b); }
  friend Pack larger(const Pack& a, const Pack& b) { return if_less(b, a, a, b); }
  friend Pack clamped(const Pack& a, const Pack& least, const Pack& most) {
    return smaller(larger(a, least), most);
  }
  friend Pack magnitude(const Pack& a) { return larger(a, -a); }

  /// The largest power of two that is at most a.
  friend Pack binade(const Pack& a) {
    constexpr Bits exponent = sizeof(T) == 4 ? Bits{0xFF} << 23 : static_cast<Bits>(0x7FFLL << 52);
    return {Half(HalfBits(a.low) & exponent), Half(HalfBits(a.high) & exponent)};
  }
  /// 1 / √a to within 4%, by halving the exponent's bits. That is enough for a step length.
  friend Pack rough_inverse_root(const Pack& a) {
    constexpr Bits one_and_a_half =
        sizeof(T) == 4 ? Bits{0x5F37} << 16 : static_cast<Bits>(0x5FE6ELL << 44);
    return {Half(one_and_a_half - (HalfBits(a.low) >> 1)),
            Half(one_and_a_half - (HalfBits(a.high) >> 1))};
  }
};

}  // namespace hullproof
