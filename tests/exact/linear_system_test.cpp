#include "hullproof/exact/linear_system.hpp"

#include <catch2/catch.hpp>
#include <random>

namespace hullproof {
namespace {

IntegerVector times(const IntegerMatrix& a, const IntegerVector& x) {
  IntegerVector product(a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j) product[i] += a(i, j) * x[j];
  }
  return product;
}

TEST_CASE("systems of any width of entry are solved, singular ones too") {
  const int bits = GENERATE(2, 40, 100, 300);
  const std::size_t size = GENERATE(3, 30);
  gmp_randclass random(gmp_randinit_default);
  IntegerMatrix a(size + 1, size);
  IntegerVector b(size + 1);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) a(i, j) = random.get_z_bits(bits) + (i == j ? 4 : -1);
    b[i] = random.get_z_bits(bits);
  }
  for (std::size_t j = 0; j < size; ++j) a(size, j) = a(0, j) + a(1, j);
  b[size] = b[0] + b[1];
  const ScaledVector x = solve(a, b).value();
  const IntegerVector product = times(a, x.numerators);
  CHECK(x.denominator > 0);
  for (std::size_t i = 0; i <= size; ++i) CHECK(product[i] == b[i] * x.denominator);

  b[size] += 1;
  CHECK_FALSE(solve(a, b).has_value());

  for (std::size_t i = 0; i <= size; ++i) a(i, 2) = a(i, 0) - a(i, 1);
  CHECK(rank(a) == size - 1);
  CHECK(times(a, kernel(a).at(0)) == IntegerVector(size + 1));
}

}  // namespace
}  // namespace hullproof
