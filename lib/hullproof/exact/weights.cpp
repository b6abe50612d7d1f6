#include "hullproof/exact/weights.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {

Weights::Weights(ScaledVector values) : denominator_(std::move(values.denominator)) {
  for (const Integer& value : values.numerators) bits_ = std::max(bits_, bit_length(value));
  if (bits_ >= 64) {
    cells_ = std::move(values.numerators);
    return;
  }
  std::vector<std::int64_t> words(values.numerators.size());
  std::ranges::transform(values.numerators, words.begin(), &Integer::get_si);
  cells_ = std::move(words);
}

Weights::Weights(std::vector<float> values) {
  int lowest = 0;
  float largest = 0;
  for (const float value : values) {
    if (value == 0) continue;
    // As a double it is normal, with 52 bits after its leading one.
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(value));
    const int exponent = static_cast<int>((bits >> 52) & 0x7FF) - 1023;
    lowest = std::min(lowest, exponent - 52 + std::countr_zero(bits | (std::uint64_t{1} << 52)));
    largest = std::max(largest, std::abs(value));
  }
  scale_ = std::ldexp(1, -lowest);
  denominator_ = scale_;
  bits_ = bit_length(Integer(largest * scale_));
  cells_ = std::move(values);
}

Weights Weights::with_cells(std::vector<std::int64_t> cells) const {
  Weights result;
  std::uint64_t all = 0;
  for (const std::int64_t cell : cells) all |= static_cast<std::uint64_t>(std::abs(cell));
  result.bits_ = std::bit_width(all);
  result.denominator_ = denominator_;
  result.cells_ = std::move(cells);
  return result;
}

Weights Weights::with_cells(IntegerVector cells) const {
  return Weights(ScaledVector{std::move(cells), denominator_});
}

std::size_t Weights::nonzeros() const {
  return size() - std::visit([](const auto& all) { return std::ranges::count(all, 0); }, cells_);
}

Rational Weights::operator[](std::size_t k) const {
  // Neither a float nor any other number over a power of two needs a greatest common divisor.
  if (const auto* floats = std::get_if<std::vector<float>>(&cells_)) return (*floats)[k];
  if (mpz_popcount(denominator_.get_mpz_t()) > 1) return fraction(numerator(k), denominator_);
  return Rational(numerator(k)) >> (bit_length(denominator_) - 1);
}

Integer Weights::numerator(std::size_t k) const {
  Integer own;
  if (const Integer& stored = numerator(k, own); &stored != &own) own = stored;
  return own;
}

const Integer& Weights::numerator(std::size_t k, Integer& spare) const {
  if (bits_ < 64) return spare = word(k);
  const auto* floats = std::get_if<std::vector<float>>(&cells_);
  return floats != nullptr ? spare = (*floats)[k] * scale_ : std::get<IntegerVector>(cells_)[k];
}

void Weights::add_multiple(Integer& sum, std::size_t k, const Integer& factor) const {
  if (bits_ < 64) {
    const std::int64_t own = word(k);
    (own < 0 ? mpz_submul_ui : mpz_addmul_ui)(sum.get_mpz_t(), factor.get_mpz_t(), std::abs(own));
  } else {
    thread_local Integer spare;
    mpz_addmul(sum.get_mpz_t(), numerator(k, spare).get_mpz_t(), factor.get_mpz_t());
  }
}

std::vector<double> Weights::doubles(long exponent) const {
  std::vector<double> values(size());
  if (const auto* floats = std::get_if<std::vector<float>>(&cells_)) {
    const double factor = std::scalbln(1.0, std::min(exponent, 800L));
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = (*floats)[k] * factor;
    return values;
  }
  long own = 0;
  const double divisor = mpz_get_d_2exp(&own, denominator_.get_mpz_t());
  const auto* integers = std::get_if<IntegerVector>(&cells_);
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = integers != nullptr
                    ? scaled_double((*integers)[k], own - exponent) / divisor
                    : std::scalbln(static_cast<double>(word(k)) / divisor, exponent - own);
  }
  return values;
}

ScaledVector Weights::scaled() const {
  ScaledVector result{IntegerVector(size()), denominator_};
  for (std::size_t k = 0; k < result.numerators.size(); ++k) result.numerators[k] = numerator(k);
  return result;
}

void Weights::reduce() {
  if (std::holds_alternative<std::vector<float>>(cells_)) return;
  Integer divisor = denominator_;
  Integer spare;
  for (std::size_t k = 0, count = size(); k < count && divisor != 1; ++k) {
    const Integer& value = numerator(k, spare);
    if (mpz_divisible_p(value.get_mpz_t(), divisor.get_mpz_t()) == 0) divisor = gcd(divisor, value);
  }
  if (divisor == 1) return;
  auto* integers = std::get_if<IntegerVector>(&cells_);
  ScaledVector values =
      integers != nullptr ? ScaledVector{std::move(*integers), denominator_} : scaled();
  for (Integer& value : values.numerators)
    mpz_divexact(value.get_mpz_t(), value.get_mpz_t(), divisor.get_mpz_t());
  values.denominator /= divisor;
  *this = Weights(std::move(values));
}

bool Weights::operator==(const Weights& other) const {
  if (size() != other.size() || bits_ != other.bits_ || denominator_ != other.denominator_)
    return false;
  for (std::size_t k = 0, count = size(); k < count; ++k) {
    if (bits_ < 64 ? word(k) != other.word(k) : numerator(k) != other.numerator(k)) return false;
  }
  return true;
}

}  // namespace hullproof
