// A long sum of products of integers. Those of a few words are added up word by word, which is
// several times faster than a call to GMP for each.
#pragma once

#include <array>

#include "matrix.hpp"

namespace hullproof_check {

class ProductSum {
 public:
  /// It holds `result`, which `finish` completes.
  explicit ProductSum(Integer& result) : result_(result = 0) {}

  /// Each is an Integer, or a machine integer other than the least Int128.
  template <class X, class Y>
  void add(const X& x, const Y& y) {
    if (x == 0 || y == 0) return;
    const Limbs a(x);
    const Limbs b(y);
    if (a.size * b.size > columns) return add_long(a, b);
    for (std::size_t i = 0; i < a.size; ++i) {
      Column* column = &sums_[a.is_negative == b.is_negative ? 0 : 1][i];
      for (std::size_t j = 0; j < b.size; ++j, ++column) {
        const __uint128_t product = __uint128_t{a.data()[i]} * b.data()[j];
        column->carries += __builtin_add_overflow(column->low, product, &column->low) ? 1 : 0;
      }
    }
  }

  void finish() {
    std::array<std::array<mp_limb_t, columns + 3>, 2> totals = {};
    for (std::size_t sign = 0; sign < 2; ++sign) {
      for (std::size_t k = 0; k < columns; ++k) {
        const auto& [low, carries] = sums_[sign][k];
        if (low == 0 && carries == 0) continue;
        const std::array own = {static_cast<mp_limb_t>(low), static_cast<mp_limb_t>(low >> 64),
                                carries};
        mpn_add(&totals[sign][k], &totals[sign][k], columns + 3 - k, own.data(), own.size());
      }
      __mpz_struct view;
      (sign == 0 ? mpz_add : mpz_sub)(result_.get_mpz_t(), result_.get_mpz_t(),
                                      mpz_roinit_n(&view, totals[sign].data(), columns + 3));
    }
  }

 private:
  static constexpr std::size_t columns = 8;

  struct Limbs {
    explicit Limbs(const Integer& value)
        : stored(value.get_mpz_t()->_mp_d),
          size(mpz_size(value.get_mpz_t())),
          is_negative(value < 0) {}
    explicit Limbs(Int128 value) : is_negative(value < 0) {
      const __uint128_t magnitude = is_negative ? -value : value;
      own = {static_cast<mp_limb_t>(magnitude), static_cast<mp_limb_t>(magnitude >> 64)};
      size = own[1] == 0 ? 1 : 2;
    }
    const mp_limb_t* data() const { return stored != nullptr ? stored : own.data(); }
    mpz_srcptr as(__mpz_struct& view) const {
      const auto count = static_cast<mp_size_t>(size);
      return mpz_roinit_n(&view, data(), is_negative ? -count : count);
    }

    const mp_limb_t* stored = nullptr;
    std::array<mp_limb_t, 2> own = {};
    std::size_t size;
    bool is_negative;
  };
  /// The sum of the products whose lowest word has one position.
  struct Column {
    __uint128_t low = 0;
    mp_limb_t carries = 0;
  };

  void add_long(const Limbs& a, const Limbs& b) {
    __mpz_struct left;
    __mpz_struct right;
    mpz_addmul(result_.get_mpz_t(), a.as(left), b.as(right));
  }

  Integer& result_;
  /// The positive products, and the negative ones.
  std::array<std::array<Column, columns>, 2> sums_ = {};
};

}  // namespace hullproof_check
