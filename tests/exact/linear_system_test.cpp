#include "hullproof/exact/linear_system.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "hullproof/exact/sparse_kernel.hpp"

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

TEST_CASE("a sparse kernel is that of the matrix, with short or long entries") {
  const int bits = GENERATE(1, 12, 90);
  const std::size_t height = GENERATE(1, 8, 14, 40);
  constexpr std::size_t length = 16;
  gmp_randclass random(gmp_randinit_default);
  for (int round = 0; round < 20; ++round) {
    IntegerMatrix a(height, length);
    std::vector<SparseVector> rows(height);
    for (std::size_t i = 0; i < height; ++i) {
      for (std::uint32_t j = 0; j < length; ++j) {
        if (random.get_z_range(5) != 0) continue;
        rows[i].push_back({j, a(i, j) = 2 * random.get_z_bits(bits) - 1});
      }
    }
    const SparseKernel found = sparse_kernel(rows, length);
    const std::vector<IntegerVector> expected = kernel(a);
    REQUIRE(found.basis.size() == expected.size());
    for (std::size_t k = 0; k < expected.size(); ++k) {
      IntegerVector own = dense_vector(found.basis[k], length);
      const std::size_t last = found.basis[k].back().index;
      const int sign = sgn(own[last]) * sgn(expected[k][last]);
      for (Integer& entry : own) entry *= sign;
      CHECK(own == expected[k]);
    }
    std::vector<SparseVector> spanning;
    for (const std::uint32_t i : found.spanning) spanning.push_back(rows[i]);
    CHECK(sparse_kernel(spanning, length).basis.size() == expected.size());
  }
}

TEST_CASE("a sparse kernel is exact where its prime divides a minor") {
  const Integer prime = (Integer(1) << 61) - 1;
  CHECK(sparse_kernel({{{0, 1}, {1, 1}}, {{0, 1}, {1, 1 + prime}}}, 2).basis.empty());
  const SparseVector vector = sparse_kernel({{{0, 1}, {1, 2 + prime}}}, 2).basis.at(0);
  CHECK(vector.at(0).value == -(2 + prime) * vector.at(1).value);
}

TEST_CASE("weights are found for vectors that are mostly 0") {
  // Vector k is 6 at k and 2 at k + 1, and the total is that of the weights (k + 1)/2.
  constexpr std::uint32_t count = 30;
  std::vector<SparseVector> vectors;
  SparseVector total;
  for (std::uint32_t k = 0; k <= count; ++k) {
    if (k < count) vectors.push_back({{k, 6}, {k + 1, 2}});
    total.push_back({k, k < count ? 4 * k + 3 : k});
  }
  const ScaledVector weights = weights_for(vectors, total, {}).value();
  for (std::uint32_t k = 0; k < count; ++k)
    CHECK(fraction(weights.numerators[k], weights.denominator) == fraction(k + 1, 2));
  total.back().value += 1;
  CHECK_FALSE(weights_for(vectors, total, {}).has_value());
  CHECK_FALSE(weights_for(vectors, {{count + 1, 1}}, {}).has_value());
}

}  // namespace
}  // namespace hullproof
