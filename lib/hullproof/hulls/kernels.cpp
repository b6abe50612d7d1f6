#include "hullproof/hulls/kernels.hpp"

#include "hullproof/hulls/prefetch.hpp"

#if defined(__x86_64__) && !defined(__clang__)
#define HULLPROOF_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define HULLPROOF_VECTORISED
#endif

namespace hullproof {
namespace {

// The compiler's vector types; without AVX2 each becomes a pair of narrower ones.
using Doubles [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;

[[gnu::always_inline]] inline void accumulate(Doubles& sum, const double* row, const double* x) {
  sum += *reinterpret_cast<const Doubles*>(row) * *reinterpret_cast<const Doubles*>(x);
}

template <class RowAt>
[[gnu::always_inline]] inline void double_dots(RowAt row_at, std::size_t count,
                                               std::span<const double> x, double* out) {
  const std::size_t n = x.size();
  for (std::size_t k = 0; k < count; ++k) {
    const double* row = row_at(k);
    Doubles even = {};
    Doubles odd = {};
    std::size_t j = 0;
    for (; j + 8 <= n; j += 8) {
      accumulate(even, row + j, &x[j]);
      accumulate(odd, row + j + 4, &x[j + 4]);
    }
    even += odd;
    double sum = (even[0] + even[2]) + (even[1] + even[3]);
    for (; j < n; ++j) sum += row[j] * x[j];
    out[k] = sum;
  }
}

template <class Cell>
[[gnu::always_inline]] inline void add_multiple(const Cell* row, double factor,
                                                std::span<double> sum) {
  double* out = sum.data();
#pragma omp simd
  for (std::size_t j = 0; j < sum.size(); ++j) out[j] += factor * row[j];
}

template <class Cell>
[[gnu::always_inline]] inline void add_multiples(const Cell* matrix, RowSpan rows,
                                                 const double* factors, std::span<double> sum) {
  for (std::size_t k = 0; k < rows.size(); ++k)
    add_multiple(matrix + rows[k] * sum.size(), factors[k], sum);
}

template <class Cell>
[[gnu::always_inline]] inline void narrow_dots(const Cell* matrix, RowSpan rows,
                                               std::span<const double> x, double* out) {
  const double* factors = x.data();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Cell* row = matrix + rows[k] * x.size();
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t j = 0; j < x.size(); ++j) sum += row[j] * factors[j];
    out[k] = sum;
  }
}

}  // namespace

HULLPROOF_VECTORISED void row_dots(const std::int16_t* matrix, RowSpan rows,
                                   std::span<const double> x, double* out) {
  narrow_dots(matrix, rows, x, out);
}

HULLPROOF_VECTORISED void row_dots(const float* matrix, RowSpan rows, std::span<const double> x,
                                   double* out) {
  narrow_dots(matrix, rows, x, out);
}

HULLPROOF_VECTORISED void row_dots(const double* matrix, RowSpan rows, std::span<const double> x,
                                   double* out) {
  const auto row_at = [&](std::size_t k) {
    prefetch_later_row(matrix, rows, k, x.size());
    return matrix + rows[k] * x.size();
  };
  double_dots(row_at, rows.size(), x, out);
}

HULLPROOF_VECTORISED void leading_dots(const double* matrix, std::size_t count,
                                       std::span<const double> x, double* out) {
  double_dots([&](std::size_t k) { return matrix + k * x.size(); }, count, x, out);
}

HULLPROOF_VECTORISED void add_rows(const std::int16_t* matrix, RowSpan rows, const double* factors,
                                   std::span<double> sum) {
  add_multiples(matrix, rows, factors, sum);
}

HULLPROOF_VECTORISED void add_rows(const float* matrix, RowSpan rows, const double* factors,
                                   std::span<double> sum) {
  add_multiples(matrix, rows, factors, sum);
}

HULLPROOF_VECTORISED void add_rows(const double* matrix, RowSpan rows, const double* factors,
                                   std::span<double> sum) {
  add_multiples(matrix, rows, factors, sum);
}

HULLPROOF_VECTORISED void subtract_leading(const double* matrix, std::size_t count,
                                           const double* factors, std::span<double> x) {
  for (std::size_t k = 0; k < count; ++k) add_multiple(matrix + k * x.size(), -factors[k], x);
}

HULLPROOF_VECTORISED void rotate(double* x, double* y, std::size_t length, double c, double s) {
#pragma omp simd
  for (std::size_t j = 0; j < length; ++j) {
    const double first = c * x[j] + s * y[j];
    y[j] = c * y[j] - s * x[j];
    x[j] = first;
  }
}

}  // namespace hullproof
